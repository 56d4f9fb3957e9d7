#pragma once

#include <fmt/format.h>

#include "regwire/core/errors.hpp"
#include "regwire/numeric/forest.hpp"

namespace regwire::forest {

inline void validate_predictors(ConstMatrixRef predictors, const ForestOptions& options) {
  if (options.trees < 1 || options.candidates.value_or(1) < 1) {
    throw UsageError(fmt::format("`trees` ({}) and `candidates` ({}) must be at least 1",
                                 options.trees, options.candidates.value_or(1)));
  }
  if (predictors.cols() < 2 || predictors.cols() > ForestRegressor::max_sample_count) {
    throw InputError(fmt::format("the sample count ({}) must be in [2, {}] for a tree ensemble",
                                 predictors.cols(), ForestRegressor::max_sample_count));
  }
  if (!predictors.allFinite()) throw InputError("predictor values must be finite");
}

/// @param targets targets x samples
inline void validate_targets(ConstMatrixRef targets, Index sample_count) {
  if (targets.cols() != sample_count) {
    throw InputError(fmt::format("shape mismatch: a target has {} values, and the predictors {}",
                                 targets.cols(), sample_count));
  }
  if (!targets.allFinite()) throw InputError("target values must be finite");
}

}  // namespace regwire::forest
