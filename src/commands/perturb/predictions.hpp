#pragma once

#include <vector>

#include "commands/perturb/inputs.hpp"

namespace regwire {

/// Cells are positioned along the forecasts only for this many perturbations or fewer.
inline constexpr Index max_shifted_perturbation_count = 20;

struct Predictions {
  EffectModel model;
  std::vector<ScreenHit> screen;
  /// The requested perturbations or, if there are none, the best of the screen.
  std::vector<NamedPerturbation> perturbations;
  std::vector<Forecast> forecasts;  ///< One per perturbation.
  /// Perturbations x perturbed samples: the coordinate along each forecast. Empty for bulk data.
  Matrix positions;
  Matrix shuffled_positions;
};

[[nodiscard]] Predictions compute_predictions(const PerturbInputs& inputs,
                                              const EffectOptions& options, const RunContext& run);

}  // namespace regwire
