#pragma once

#include <memory>
#include <span>

#include "regwire/core/matrix.hpp"

namespace regwire {

/// Consecutive cells in compressed sparse form. A cell's rows may be unsorted or repeated.
struct SparseBlock {
  /// One offset into `rows` and `values` per cell, and the end of the last. The first need not be
  /// 0.
  std::span<const int> starts;
  const int* rows = nullptr;
  const float* values = nullptr;
  std::shared_ptr<const void> owner{};  ///< Keeps the arrays alive; null if the source does.
};

/// A sparse genes x cells matrix that is read in blocks, from a file or from the caller's memory.
class CellSource {
 public:
  virtual ~CellSource() = default;

  [[nodiscard]] virtual Index row_count() const = 0;
  [[nodiscard]] virtual Index cell_count() const = 0;

  /// Returns the cells [`first_cell`, `first_cell + cell_count`), whose rows are all in
  /// [0, `row_count()`). Thread-safe.
  /// @throws InputError if the underlying file is corrupt
  [[nodiscard]] virtual SparseBlock read_block(Index first_cell, Index cell_count) const = 0;
};

/// Reads all cells of `source` into memory.
/// @throws InputError if there are more than 2 billion entries
[[nodiscard]] SparseSamples read_all_cells(const CellSource& source);

}  // namespace regwire
