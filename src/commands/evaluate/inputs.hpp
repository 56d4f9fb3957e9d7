#pragma once

#include <optional>

#include "evaluation/forecast_scores.hpp"
#include "evaluation/ranking.hpp"
#include "regwire/core/diagnostics.hpp"
#include "regwire/workflow/commands/evaluate.hpp"

namespace regwire {

/// The parsed inputs of `evaluate`. Each is set if the request supplies it.
struct EvaluationInputs {
  std::optional<Ranking> edges;
  std::optional<Ranking> prior;
  std::optional<Network> gold;
  std::optional<Network> withheld;
  std::optional<Network> ppi;
  std::optional<Network> go;
  std::optional<Network> go_pairs;
  std::optional<Names> genes;  ///< Sorted and unique, as are `tfs` and `reference`.
  std::optional<Names> tfs;
  std::optional<Names> reference;
  std::optional<Perturbations> perturbations;
  std::optional<LabelledMatrix> activities;  ///< TFs x samples.
  std::optional<Forecasts> forecasts;
  std::optional<LabelledMatrix> measured_changes;  ///< Genes x samples.
};

/// Validates `request` and reads its inputs. If `request.edges` is a run directory, the paths in
/// `request` are replaced by those of the run's files.
/// @throws UsageError, InputError
[[nodiscard]] EvaluationInputs read_evaluation_inputs(EvaluateRequest& request,
                                                      Diagnostics& diagnostics,
                                                      const RunContext& run);

}  // namespace regwire
