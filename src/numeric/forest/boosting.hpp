#pragma once

#include <span>

#include "regwire/numeric/forest.hpp"

namespace regwire {

/// Least-squares gradient boosting (Friedman 2001) with depth-1 trees and random thresholds, for
/// many targets on the same predictors. The targets of one call share each round's candidate
/// stumps, so that evaluating them is one matrix product.
class StumpBooster {
 public:
  /// @param predictors predictors x samples
  /// @param options `trees` is the number of rounds, and `candidates` the stumps per round
  /// @throws InputError, UsageError as `ForestRegressor` does
  StumpBooster(Matrix predictors, const ForestOptions& options);

  /// Fits each row of `targets` independently. Thread-safe.
  /// @param targets targets x samples
  /// @param excluded_predictors for each target, the index of a predictor that it never uses, or -1
  /// @return targets x predictors: the fraction of the target's variance that the predictor's
  ///   stumps remove
  /// @throws InputError if a value is not finite
  [[nodiscard]] Matrix compute_importances(ConstMatrixRef targets,
                                           std::span<const int> excluded_predictors, Random random,
                                           const RunContext& run = {}) const;

 private:
  /// Writes the indicator of a random split of `predictor`, centred and scaled to norm 1. Writes
  /// zeros if the predictor is constant.
  void draw_stump(int predictor, Random& random, float* stump) const;

  ForestOptions options_;
  Matrix predictors_;
  Matrix sorted_predictors_;  ///< Each row in ascending order.
};

}  // namespace regwire
