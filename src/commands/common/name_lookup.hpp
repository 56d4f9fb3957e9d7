#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// The index of `query` in `names`, or else of its only case-insensitive match, or else -1.
[[nodiscard]] int find_name_ignoring_case(const Names& names, const std::string& query);

/// The indices of `queries` in `tfs`, by `find_name_ignoring_case`.
/// @throws InputError, naming `option`, if a query has no match
[[nodiscard]] std::vector<int> find_tfs(const Names& queries, const Names& tfs,
                                        std::string_view option);

}  // namespace regwire
