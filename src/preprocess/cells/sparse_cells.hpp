#pragma once

#include <memory>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {

/// Consecutive cells in compressed columns: normalised and logged, but with their depth and batch
/// effects. Within a cell the genes are sorted and unique, and no value is 0.
struct CellBlock {
  Index first = 0;  ///< The index of its first cell among the samples of the dataset.
  Index size = 0;
  Eigen::VectorXi starts;  ///< `size + 1` offsets into `genes` and `values`.
  Eigen::VectorXi genes;   ///< Indices into the genes of the dataset.
  Vector values;
};

/// A view of sparse input values that merges rows by gene, normalises and logs them when they are
/// read. The input is neither copied nor changed, so it may be borrowed or streamed from a file.
class SparseCells {
 public:
  /// @param gene_of_row for each row of `source`, an index below `gene_count`, or -1 to omit it
  /// @param factors for each cell, `f` in log2(1 + f * x). If it is empty the values are logged
  ///   already, and the rows of one gene are averaged instead of summed
  SparseCells(std::shared_ptr<const CellSource> source, std::vector<int> gene_of_row,
              Index gene_count, Vector factors);

  [[nodiscard]] Index gene_count() const { return std::ssize(row_counts_); }
  [[nodiscard]] Index cell_count() const { return std::ssize(source_cells_); }

  /// @param genes must not repeat an index
  [[nodiscard]] SparseCells select_genes(const std::vector<int>& genes) const;
  [[nodiscard]] SparseCells select_cells(const std::vector<int>& cells) const;

  /// Thread-safe.
  [[nodiscard]] CellBlock read_block(Index first, Index size) const;

  /// The values of `genes`, which may repeat, in `cells`.
  [[nodiscard]] Matrix read_dense(const std::vector<int>& genes,
                                  const std::vector<int>& cells) const;

  /// A copy of the cells [first, first + size).
  [[nodiscard]] SparseSamples read_sparse(Index first, Index size, const RunContext& run) const;

 private:
  std::shared_ptr<const CellSource> source_;
  std::shared_ptr<const Vector> factors_;  ///< By the cells of `source_`.
  std::vector<int> gene_of_row_;
  std::vector<float> row_counts_;  ///< By gene.
  std::vector<int> source_cells_;
};

}  // namespace regwire
