#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// 0 to `count - 1`.
[[nodiscard]] inline std::vector<int> make_index_range(Index count) {
  std::vector<int> indices(count);
  std::ranges::iota(indices, 0);
  return indices;
}

/// Up to `max_count` evenly spaced indices in [0, count).
[[nodiscard]] inline std::vector<int> make_spaced_indices(Index count, Index max_count) {
  std::vector<int> indices = make_index_range(std::min(count, max_count));
  for (int& index : indices) index = index * count / std::ssize(indices);
  return indices;
}

template <typename Value>
[[nodiscard]] std::vector<Value> select_elements(const std::vector<Value>& values,
                                                 const std::vector<int>& indices) {
  std::vector<Value> selected;
  selected.reserve(indices.size());
  for (const int index : indices) selected.push_back(values[index]);
  return selected;
}

}  // namespace regwire
