#include "preprocess/cells/sparse_cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "core/indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr Index cells_per_read = 128;

/// Sums one cell's values by gene and yields them in gene order, using a bitmap instead of a sort.
/// The fixed order makes every later sum independent of the order of the input's rows.
class GeneAccumulator {
 public:
  explicit GeneAccumulator(Index gene_count) : sums_(gene_count), bitmap_(gene_count / 64 + 1) {}

  void add(unsigned gene, float value) {
    sums_[gene] += value;
    bitmap_[gene / 64] |= std::uint64_t{1} << (gene % 64);
  }

  template <typename Consumer>
  void drain(const Consumer& consume) {
    for (int word = 0; word < std::ssize(bitmap_); ++word) {
      for (auto bits = std::exchange(bitmap_[word], 0); bits != 0; bits &= bits - 1) {
        const int gene = 64 * word + std::countr_zero(bits);
        consume(gene, std::exchange(sums_[gene], 0.0F));
      }
    }
  }

 private:
  std::vector<float> sums_;
  std::vector<std::uint64_t> bitmap_;
};

/// log2(1 + factor * value) for a positive value, cached for the low counts that dominate a cell.
class ScaledLogTable {
 public:
  explicit ScaledLogTable(float factor) : factor_(factor) {
    for (int count = 0; count < table_size; ++count)
      table_[count] = compute_log(static_cast<float>(count));
  }

  float operator()(float value) const {
    const int count = static_cast<int>(std::min<float>(value, table_size - 1));
    return static_cast<float>(count) == value ? table_[count] : compute_log(value);
  }

 private:
  [[nodiscard]] float compute_log(float value) const { return std::log2(1 + factor_ * value); }

  static constexpr int table_size = 32;
  float factor_;
  std::array<float, table_size> table_{};
};

/// The stored entries of one cell.
struct SourceColumn {
  std::span<const int> rows;
  const float* values;
};

/// Reads `cells` with one call of `read_block` for each range of nearly consecutive ones.
/// @param blocks receives the blocks that own the returned entries
std::vector<SourceColumn> read_source_columns(const CellSource& source, std::span<const int> cells,
                                              std::vector<SparseBlock>& blocks) {
  constexpr int max_gap = 8;
  std::vector<SourceColumn> columns;
  while (!cells.empty()) {
    const auto last = std::ranges::adjacent_find(
        cells, [](int cell, int next) { return next <= cell || next > cell + max_gap; });
    const auto range = last == cells.end() ? cells : cells.first(last - cells.begin() + 1);
    const SparseBlock& block =
        blocks.emplace_back(source.read_block(range.front(), range.back() - range.front() + 1));
    for (const int cell : range) {
      const int start = block.starts[cell - range.front()];
      const int end = block.starts[cell - range.front() + 1];
      columns.push_back({{block.rows + start, block.rows + end}, block.values + start});
    }
    cells = cells.subspan(range.size());
  }
  return columns;
}

}  // namespace

SparseCells::SparseCells(std::shared_ptr<const CellSource> source, std::vector<int> gene_of_row,
                         Index gene_count, Vector factors)
    : source_(std::move(source)),
      factors_(std::make_shared<const Vector>(std::move(factors))),
      gene_of_row_(std::move(gene_of_row)),
      row_counts_(gene_count),
      source_cells_(make_index_range(source_->cell_count())) {
  for (const int gene : gene_of_row_) {
    if (gene >= 0) ++row_counts_[gene];
  }
}

SparseCells SparseCells::select_genes(const std::vector<int>& genes) const {
  std::vector<int> new_indices(gene_count(), -1);
  for (int index = 0; index < std::ssize(genes); ++index) new_indices[genes[index]] = index;
  SparseCells selected = *this;
  for (int& gene : selected.gene_of_row_) gene = gene < 0 ? -1 : new_indices[gene];
  selected.row_counts_ = select_elements(row_counts_, genes);
  return selected;
}

SparseCells SparseCells::select_cells(const std::vector<int>& cells) const {
  SparseCells selected = *this;
  selected.source_cells_ = select_elements(source_cells_, cells);
  return selected;
}

CellBlock SparseCells::read_block(Index first, Index size) const {
  const auto cells = std::span(source_cells_).subspan(first, size);
  std::vector<SparseBlock> source_blocks;
  const std::vector<SourceColumn> columns = read_source_columns(*source_, cells, source_blocks);
  Index capacity = 0;
  for (const SourceColumn& column : columns)
    capacity += std::min(std::ssize(column.rows), gene_count());

  CellBlock block{first, size, Eigen::VectorXi::Zero(size + 1), Eigen::VectorXi(capacity),
                  Vector(capacity)};
  GeneAccumulator accumulator(gene_count());
  int* const genes = block.genes.data();
  float* const values = block.values.data();
  int end = 0;
  const auto append_entry = [&](int gene, float value) {
    genes[end] = gene;
    values[end++] = value;
  };
  for (Index cell = 0; cell < size; ++cell) {
    const SourceColumn& column = columns[cell];
    for (std::size_t entry = 0; entry < column.rows.size(); ++entry) {
      const int gene = gene_of_row_[column.rows[entry]];
      if (gene >= 0) accumulator.add(gene, column.values[entry]);
    }
    if (factors_->size() == 0) {
      accumulator.drain([&](int gene, float sum) {
        if (sum != 0) append_entry(gene, sum / row_counts_[gene]);
      });
    } else {
      const ScaledLogTable logarithm((*factors_)[cells[cell]]);
      accumulator.drain([&](int gene, float sum) {
        if (sum > 0) append_entry(gene, logarithm(sum));
      });
    }
    block.starts[cell + 1] = end;
  }
  return block;
}

Matrix SparseCells::read_dense(const std::vector<int>& genes, const std::vector<int>& cells) const {
  std::vector<int> unique_genes = genes;
  std::ranges::sort(unique_genes);
  unique_genes.erase(std::ranges::unique(unique_genes).begin(), unique_genes.end());
  const SparseCells selected = select_genes(unique_genes).select_cells(cells);
  Matrix dense = Matrix::Zero(selected.gene_count(), selected.cell_count());
  for (Index first = 0; first < dense.cols(); first += cells_per_read) {
    const CellBlock block =
        selected.read_block(first, std::min(cells_per_read, dense.cols() - first));
    for (Index cell = 0; cell < block.size; ++cell) {
      for (int entry = block.starts[cell]; entry < block.starts[cell + 1]; ++entry) {
        dense(block.genes[entry], first + cell) = block.values[entry];
      }
    }
  }
  if (unique_genes == genes) return dense;
  Matrix reordered(std::ssize(genes), dense.cols());
  for (Index index = 0; index < reordered.rows(); ++index) {
    reordered.row(index) =
        dense.row(std::ranges::lower_bound(unique_genes, genes[index]) - unique_genes.begin());
  }
  return reordered;
}

SparseSamples SparseCells::read_sparse(Index first, Index size, const RunContext& run) const {
  // The cells are read twice, to count and to copy, so that the copy is the only large allocation.
  std::vector<Index> starts(size + 1);
  run.parallel_blocks(size, cells_per_read, [&](Index offset, Index count) {
    const CellBlock block = read_block(first + offset, count);
    for (Index cell = 0; cell < count; ++cell)
      starts[offset + cell + 1] = block.starts[cell + 1] - block.starts[cell];
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() > std::numeric_limits<int>::max()) {
    throw InputError("the cells have more than 2^31 nonzero values; use a subset of them");
  }
  SparseSamples sparse(gene_count(), size);
  sparse.resizeNonZeros(starts.back());
  std::ranges::copy(starts, sparse.outerIndexPtr());
  run.parallel_blocks(size, cells_per_read, [&](Index offset, Index count) {
    const CellBlock block = read_block(first + offset, count);
    std::copy_n(block.genes.data(), block.starts[count], sparse.innerIndexPtr() + starts[offset]);
    std::copy_n(block.values.data(), block.starts[count], sparse.valuePtr() + starts[offset]);
  });
  return sparse;
}

}  // namespace regwire
