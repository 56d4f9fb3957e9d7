#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire {

inline constexpr Index max_depth_term_count = 9;

/// The technical covariates of each cell.
struct Nuisance {
  std::vector<int> batches;
  Index batch_count = 1;
  Matrix depth;  ///< Cells x smooth functions of a cell's total count and detected genes.

  [[nodiscard]] VectorD count_batch_cells() const;

  /// Orthonormal columns that span `depth` after centring each batch; at most one per 25 cells.
  [[nodiscard]] Matrix compute_depth_basis() const;

  /// Removes each batch's mean, and the span of `basis`, from the columns of `scores`.
  void regress_out(Matrix& scores, const Matrix& basis) const;
};

/// Polynomials in the logarithms of the two measures, in order of degree.
[[nodiscard]] Matrix make_depth_polynomials(const VectorD& totals, const VectorD& detected);

/// The component of `slopes` (genes x terms) that genes of similar `level` share, relative to their
/// `standard_deviation`. Sampling causes that component; the residual is biological.
[[nodiscard]] Matrix fit_shared_trend(const Matrix& slopes, const VectorD& level,
                                      const VectorD& standard_deviation);

}  // namespace regwire
