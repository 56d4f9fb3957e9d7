#pragma once

#include <optional>

#include "numeric/tiled_matrix.hpp"
#include "preprocess/cells/cell_matrix.hpp"

namespace regwire {

/// The stored values of a range of samples, prepared for repeated products with dense matrices.
/// Sparse values are copied, and dense ones referenced.
class StoredValues {
 public:
  StoredValues(const CellMatrix& cells, Index first, Index size, const RunContext& run);

  /// The transposed values times `weights` (genes x any columns).
  [[nodiscard]] Matrix multiply_gene_weights(ConstMatrixRef weights, const RunContext& run) const;

  /// The values times `weights` (samples x any columns).
  [[nodiscard]] Matrix multiply_sample_weights(ConstMatrixRef weights, const RunContext& run) const;

 private:
  std::optional<TiledMatrix> sparse_;
  Eigen::Ref<const Matrix> dense_;
};

}  // namespace regwire
