#pragma once

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

struct RidgeMap {
  Matrix map;  ///< Predictors x samples: a response's coefficients are `map * response`.
  double penalty = 0;
};

/// Bayesian ridge regression of many responses on the same predictors. One penalty, the ratio of
/// noise to signal variance, is chosen for all responses by maximum marginal likelihood.
/// @param responses,predictors standardised rows; a constant row is 0
/// @param prior_variances the relative prior variance of each predictor's coefficient; sums to 1
[[nodiscard]] RidgeMap fit_ridge_map(ConstMatrixRef responses, ConstMatrixRef predictors,
                                     const Vector& prior_variances, const RunContext& run);

}  // namespace regwire
