#pragma once

#include "regwire/workflow/commands/activity.hpp"

namespace regwire {

/// A `FittedNetwork` with its edge scores and explained variances.
/// @param expression the rows `genes`, with the baseline subtracted
/// @param activities TFs x the columns of `expression`
[[nodiscard]] FittedNetwork make_fitted_network(std::vector<int> genes, const Strengths& strengths,
                                                const MatrixD& expression,
                                                const MatrixD& activities);

}  // namespace regwire
