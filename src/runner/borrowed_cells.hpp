#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"
#include "regwire/io/cell_source.hpp"

namespace regwire {

/// Reads the cells of a compressed sparse matrix that Python or R owns, without copying it: SciPy's
/// CSR cells x genes and R's dgCMatrix genes x cells have the same arrays. Types other than int and
/// float are converted one block at a time.
template <typename Integer, typename Value>
class BorrowedCells final : public CellSource {
 public:
  /// @param starts one offset into `rows` and `values` per cell, and the end of the last cell
  /// @param owner keeps the arrays alive
  /// @throws InputError if an offset or a row is out of range
  BorrowedCells(Index row_count, std::span<const Integer> starts, std::span<const Integer> rows,
                std::span<const Value> values, std::shared_ptr<const void> owner)
      : row_count_(row_count),
        starts_(starts),
        rows_(rows),
        values_(values),
        owner_(std::move(owner)) {
    if (starts.empty() || starts.front() != 0 || !std::ranges::is_sorted(starts) ||
        std::cmp_greater(starts.back(), std::min(rows.size(), values.size()))) {
      throw InputError("the sparse matrix is corrupt: its offsets do not fit its entries");
    }
    // Negative rows wrap around to large values, so that one vectorised maximum checks both bounds.
    std::make_unsigned_t<Integer> max_row = 0;
    for (const std::make_unsigned_t<Integer> row : rows.first(starts.back())) {
      max_row = std::max(max_row, row);
    }
    if (starts.back() > 0 && std::cmp_greater_equal(max_row, row_count)) {
      throw InputError(fmt::format("the sparse matrix is corrupt: the index {} is not in [0, {})",
                                   static_cast<Integer>(max_row), row_count));
    }
  }

  [[nodiscard]] Index row_count() const override { return row_count_; }
  [[nodiscard]] Index cell_count() const override { return std::ssize(starts_) - 1; }

  /// True if a cell stores a row more than once. Unsorted rows alone do not count.
  [[nodiscard]] bool has_repeated_rows() const {
    std::vector<Index> last_cell_of_row(row_count_, -1);
    for (Index cell = 0; cell < cell_count(); ++cell) {
      for (const Integer row : rows_.subspan(starts_[cell], starts_[cell + 1] - starts_[cell])) {
        if (std::exchange(last_cell_of_row[row], cell) == cell) return true;
      }
    }
    return false;
  }

  [[nodiscard]] SparseBlock read_block(Index first_cell, Index cell_count) const override {
    const auto starts = starts_.subspan(first_cell, cell_count + 1);
    const Index entry_count = starts.back() - starts.front();
    if (entry_count > std::numeric_limits<int>::max()) {
      throw InputError(fmt::format("{} cells have {} entries, and the limit of one block is {}",
                                   cell_count, entry_count, std::numeric_limits<int>::max()));
    }
    const auto buffers = std::make_shared<Buffers>();
    for (const Integer start : starts) buffers->starts.push_back(start - starts.front());
    return {
        .starts = buffers->starts,
        .rows = view_or_convert(rows_.subspan(starts.front(), entry_count), buffers->rows),
        .values = view_or_convert(values_.subspan(starts.front(), entry_count), buffers->values),
        .owner = buffers};
  }

 private:
  struct Buffers {
    std::vector<int> starts;
    std::vector<int> rows;
    std::vector<float> values;
  };

  template <typename Source, typename Target>
  static const Target* view_or_convert(std::span<const Source> source,
                                       std::vector<Target>& buffer) {
    if constexpr (std::is_same_v<Source, Target>) {
      return source.data();
    } else {
      buffer.assign(source.begin(), source.end());
      return buffer.data();
    }
  }

  Index row_count_;
  std::span<const Integer> starts_;
  std::span<const Integer> rows_;
  std::span<const Value> values_;
  std::shared_ptr<const void> owner_;
};

}  // namespace regwire
