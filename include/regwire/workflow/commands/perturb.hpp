#pragma once

#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/io/expression.hpp"
#include "regwire/methods/perturb.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// The options of `regwire perturb`; docs/methods/perturb.md describes the outputs.
struct PerturbRequest {
  ResultInput run;             ///< Of `infer`, `activity` or `netrex`.
  ExpressionInput expression;  ///< The run's expression; if unset, the file that the run recorded.
  TableInput groups;           ///< Sample metadata; if unset, the run's.
  TableInput tf_roles;         ///< Known activators and repressors.

  /// Each entry is a TF, several TFs joined by "+", or "all" for each TF separately.
  Names knockout;
  Names overexpress;

  // Each selects samples by "VALUE" or "COLUMN=VALUE" of the metadata.
  std::string context;  ///< If empty, all samples.
  std::string from;     ///< With `to`, screens all TFs for the best move between these groups.
  std::string to;

  EffectOptions effects;
};

/// `regwire perturb`: predicts the expression changes after perturbing TFs.
/// @throws UsageError, InputError
[[nodiscard]] Result perturb(PerturbRequest request, const RunContext& run = {});

}  // namespace regwire
