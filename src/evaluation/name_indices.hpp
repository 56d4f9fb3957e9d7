#pragma once

#include <algorithm>
#include <vector>

#include "io/name_matching.hpp"

namespace regwire {

/// The index in `reference` of each name in `queries`, or -1. Unlike in `match_names`, `queries`
/// may contain duplicates.
[[nodiscard]] inline std::vector<int> find_name_indices(const Names& queries,
                                                        const Names& reference) {
  TextColumn encoded = TextColumn::from_strings(queries);
  const std::vector<int> level_indices = match_names(encoded.levels, reference).indices;
  for (int& code : encoded.codes) code = level_indices[code];
  return std::move(encoded.codes);
}

/// The number of `indices` that are not -1.
[[nodiscard]] inline Index count_valid_indices(const std::vector<int>& indices) {
  return std::ranges::count_if(indices, [](int index) { return index >= 0; });
}

}  // namespace regwire
