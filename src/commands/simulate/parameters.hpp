#pragma once

#include "regwire/workflow/commands/simulate.hpp"

namespace regwire {

/// The sizes and noise levels of a request, with the defaults of its design applied.
struct SimulationParameters {
  Index gene_count = 0;  ///< Excluding the genes of a module.
  Index sample_count = 0;
  Index tf_count = 0;
  Index edge_count = 0;
  double density = 0;
  double noise = 0;
  double depth = 0;
};

/// @throws UsageError if options conflict or the output would exceed a size limit
[[nodiscard]] SimulationParameters resolve_simulation_parameters(const SimulateRequest& request);

}  // namespace regwire
