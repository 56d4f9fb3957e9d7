#pragma once

#include <functional>
#include <string_view>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// Multiplies a positive semidefinite matrix, which need not be formed, with column vectors.
using SymmetricOperator = std::function<Matrix(const Matrix&)>;

/// Scores (`dimension` x at most `rank`) whose row inner products approximate the leading
/// eigencomponents of the operator. It uses Chebyshev-accelerated subspace iteration, since the
/// eigenvalues of weak regulons are close to those of noise, and then the Nystroem approximation.
/// @param stage the progress label
[[nodiscard]] Matrix compute_leading_scores(const SymmetricOperator& apply_operator,
                                            Index dimension, Index rank, const RunContext& run,
                                            std::string_view stage);

/// Rotates `scores` at random into `column_count` exchangeable columns, which can be centred and
/// resampled like samples. Each row sums to 0, and the row inner products are preserved.
[[nodiscard]] Matrix rotate_into_surrogates(const Matrix& scores, Index column_count,
                                            const RunContext& run);

}  // namespace regwire
