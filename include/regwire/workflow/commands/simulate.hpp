#pragma once

#include <optional>
#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/evaluation/options.hpp"
#include "regwire/io/network.hpp"
#include "regwire/methods/simulate.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

enum class SimulationDesign { realistic, random, module };

/// The options of `regwire simulate`. The default of an unset optional depends on `design`; see
/// docs/methods/simulate.md.
struct SimulateRequest {
  SimulationDesign design = SimulationDesign::realistic;
  std::optional<int> genes;
  std::optional<int> samples;
  std::optional<int> tfs;
  std::optional<double> density;  ///< The fraction of TF-gene pairs that are edges.
  std::optional<double> noise;    ///< A standard deviation.
  int groups = 2;
  bool counts = false;          ///< Produce sparse single-cell counts instead of log expression.
  std::optional<double> depth;  ///< With `counts`, the mean number of molecules per cell.

  double true_share = 0.5;  ///< The fraction of the true edges that the prior contains.
  std::string ratio;        ///< "true:false", in units of `true_share` times the true edge count.
  std::optional<PriorErrors> errors;
  TableInput gold;  ///< If set, only a prior is produced, by corrupting this network.
  NetworkReadOptions gold_format;
  GoldGenes universe = GoldGenes::targets;

  int module_genes = 20;
  int module_tfs = 5;
  double moved = 1;  ///< The fraction of the module's edges that the prior redirects.
};

/// `regwire simulate`.
/// @throws UsageError, InputError
[[nodiscard]] Result simulate(SimulateRequest request, const RunContext& run = {});

}  // namespace regwire
