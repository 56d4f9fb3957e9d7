#include "io/expression/cell_source.hpp"

#include <algorithm>
#include <utility>

#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

class RowSubset : public CellSource {
 public:
  RowSubset(std::shared_ptr<const CellSource> source, const std::vector<int>& rows)
      : source_(std::move(source)),
        new_rows_(invert_row_selection(rows, source_->row_count())),
        row_count_(std::ssize(rows)) {}

  [[nodiscard]] Index row_count() const override { return row_count_; }
  [[nodiscard]] Index cell_count() const override { return source_->cell_count(); }

  [[nodiscard]] SparseBlock read_block(Index first_cell, Index cell_count) const override {
    const SparseBlock block = source_->read_block(first_cell, cell_count);
    SparseBlockStorage subset;
    subset.rows.reserve(block.starts.back() - block.starts.front());
    subset.values.reserve(subset.rows.capacity());
    for (Index cell = 0; cell < cell_count; ++cell) {
      for (int entry = block.starts[cell]; entry < block.starts[cell + 1]; ++entry) {
        const int row = new_rows_[block.rows[entry]];
        if (row < 0) continue;
        subset.rows.push_back(row);
        subset.values.push_back(block.values[entry]);
      }
      subset.starts.push_back(static_cast<int>(subset.rows.size()));
    }
    return to_sparse_block(std::move(subset));
  }

 private:
  std::shared_ptr<const CellSource> source_;
  std::vector<int> new_rows_;
  Index row_count_;
};

}  // namespace

SparseBlock to_sparse_block(SparseBlockStorage storage) {
  const auto owner = std::make_shared<const SparseBlockStorage>(std::move(storage));
  return {owner->starts, owner->rows.data(), owner->values.data(), owner};
}

std::shared_ptr<const CellSource> select_source_rows(std::shared_ptr<const CellSource> source,
                                                     const std::vector<int>& rows) {
  return std::make_shared<RowSubset>(std::move(source), rows);
}

std::vector<int> invert_row_selection(const std::vector<int>& rows, Index row_count) {
  std::vector<int> new_rows(row_count, -1);
  for (int row = 0; row < std::ssize(rows); ++row) new_rows[rows[row]] = row;
  return new_rows;
}

SparseSamples read_all_cells(const CellSource& source) {
  constexpr Index block_size = 2048;
  SparseSamples result(source.row_count(), source.cell_count());
  int* const starts = result.outerIndexPtr();
  // The first pass counts the entries, so that the matrix is allocated once, at its final size.
  for (Index first = 0; first < result.cols(); first += block_size) {
    const SparseBlock block = source.read_block(first, std::min(block_size, result.cols() - first));
    check_entry_count(Index{starts[first]} + block.starts.back() - block.starts.front());
    for (Index cell = 1; cell < std::ssize(block.starts); ++cell) {
      starts[first + cell] = starts[first] + (block.starts[cell] - block.starts.front());
    }
  }
  result.resizeNonZeros(starts[result.cols()]);
  for (Index first = 0; first < result.cols(); first += block_size) {
    const Index cell_count = std::min(block_size, result.cols() - first);
    const SparseBlock block = source.read_block(first, cell_count);
    const int entry_count = starts[first + cell_count] - starts[first];
    if (entry_count != block.starts.back() - block.starts.front()) {
      throw InputError("the expression matrix changed while it was read");
    }
    std::copy_n(block.rows + block.starts.front(), entry_count,
                result.innerIndexPtr() + starts[first]);
    std::copy_n(block.values + block.starts.front(), entry_count,
                result.valuePtr() + starts[first]);
  }
  return result;
}

}  // namespace regwire
