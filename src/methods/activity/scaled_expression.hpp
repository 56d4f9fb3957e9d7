#pragma once

#include "regwire/methods/activity.hpp"

namespace regwire {

/// With fewer samples, neither a gene's variance nor an edge's weight is estimated.
inline constexpr Index min_training_samples = 3;

/// Expression with high-variance genes scaled down and each sample's offset subtracted.
struct ScaledExpression {
  Matrix values;           ///< Each sample has a mean square of 1, unless it is nearly constant.
  VectorD gene_scales;     ///< Each gene's factor; 1 for a gene with the median deviation.
  VectorD offset_weights;  ///< As in `ActivityMap`.
  double overall_rms = 1;  ///< The root mean square before the samples were scaled.
};

[[nodiscard]] ScaledExpression scale_expression(ConstMatrixRef expression, Baseline baseline);

/// Damps the leading principal components of `scaled`, which many samples share.
[[nodiscard]] Matrix damp_leading_components(const Matrix& scaled, const RunContext& run);

/// `ScreenResponses::size`, from `ScreenResponses::signed_response`.
[[nodiscard]] Matrix compute_response_sizes(const Matrix& responses, ResponseSizeModel model,
                                            const RunContext& run);

}  // namespace regwire
