#pragma once

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// (Tiles + 1) x cells: where each tile's entries begin.
using TileStarts = Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Sparse genes x cells, indexed by tiles of genes so that a product's dense side stays in cache.
/// Every sum runs in an order that does not depend on the threads.
class TiledMatrix {
 public:
  /// `values` must be compressed, with the rows of each column in order.
  TiledMatrix(SparseSamples values, const RunContext& run);

  /// `values' * weights`, where `weights` has a row for each gene.
  [[nodiscard]] Matrix multiply_gene_weights(ConstMatrixRef weights, const RunContext& run) const;

  /// `values * weights`, where `weights` has a row for each cell.
  [[nodiscard]] Matrix multiply_sample_weights(ConstMatrixRef weights, const RunContext& run) const;

 private:
  [[nodiscard]] Index tile_count() const { return tile_starts_.rows() - 1; }

  SparseSamples values_;
  TileStarts tile_starts_;
};

}  // namespace regwire
