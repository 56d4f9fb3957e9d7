#pragma once

#include <optional>
#include <vector>

#include "preprocess/cells/nuisance.hpp"
#include "preprocess/cells/sparse_cells.hpp"

namespace regwire {

/// Up to this many samples are not reduced, unless `components` is lower.
inline constexpr Index max_unreduced_sample_count = 2000;

/// A streamed expression matrix: the stored values minus the effects of batch and depth. The
/// effects are stored separately, so that the values stay sparse.
struct CellMatrix {
  std::optional<SparseCells> sparse;  ///< Unset if `dense` is used.
  Matrix dense;

  Nuisance nuisance;
  Matrix batch_effects;  ///< Genes x batches.
  Matrix depth_effects;  ///< Genes x the terms of `nuisance.depth`.
  std::optional<int> components;
  std::optional<int> min_detected;

  [[nodiscard]] Index gene_count() const { return batch_effects.rows(); }
  [[nodiscard]] Index sample_count() const { return std::ssize(nuisance.batches); }

  /// The number of cells in which a usable gene is detected.
  [[nodiscard]] Index get_min_detected_count() const;

  /// Restricts sparse values to `samples`.
  void retain_samples(const std::vector<int>& samples);

  /// Restricts sparse values to `genes`.
  void retain_genes(const std::vector<int>& genes);
};

/// Each gene's least-squares fit on the batches and on a basis of depth terms.
struct NuisanceFit {
  VectorD means;
  VectorD magnitude_sums;
  VectorD detected_counts;
  MatrixD batch_means;         ///< Genes x batches.
  Matrix depth_slopes;         ///< Genes x the columns of the basis.
  VectorD standard_deviation;  ///< Of the residuals; 0 for a constant gene.

  /// The genes that are detected in `min_detected_count` cells, and have residual variance.
  [[nodiscard]] std::vector<int> find_usable_genes(Index min_detected_count) const;
};

/// Reads the stored values once.
/// @param depth_basis the result of `Nuisance::compute_depth_basis`
[[nodiscard]] NuisanceFit fit_nuisance(const CellMatrix& cells, const Matrix& depth_basis,
                                       const RunContext& run);

/// The rows of `matrix` at `indices`.
[[nodiscard]] Matrix select_matrix_rows(const Matrix& matrix, const std::vector<int>& indices);

}  // namespace regwire
