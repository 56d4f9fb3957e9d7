#pragma once

#include <memory>
#include <vector>

#include "regwire/io/cell_source.hpp"

namespace regwire {

/// The arrays of a `SparseBlock` that is not a view.
struct SparseBlockStorage {
  std::vector<int> starts{0};
  std::vector<int> rows{};
  std::vector<float> values{};
};

/// Returns a block that owns `storage`.
[[nodiscard]] SparseBlock to_sparse_block(SparseBlockStorage storage);

/// Returns a view of the ascending `rows` of `source`.
[[nodiscard]] std::shared_ptr<const CellSource> select_source_rows(
    std::shared_ptr<const CellSource> source, const std::vector<int>& rows);

/// Returns for each of `row_count` rows its index in `rows`, or -1.
[[nodiscard]] std::vector<int> invert_row_selection(const std::vector<int>& rows, Index row_count);

}  // namespace regwire
