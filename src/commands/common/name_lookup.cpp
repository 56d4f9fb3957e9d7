#include "commands/common/name_lookup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "core/ascii.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

int find_name_ignoring_case(const Names& names, const std::string& query) {
  auto match = std::ranges::find(names, query);
  if (match == names.end()) {
    const std::string lower_case_query = to_lower_case(query);
    if (std::ranges::count(names, lower_case_query, to_lower_case) != 1) return -1;
    match = std::ranges::find(names, lower_case_query, to_lower_case);
  }
  return static_cast<int>(match - names.begin());
}

std::vector<int> find_tfs(const Names& queries, const Names& tfs, std::string_view option) {
  std::vector<int> indices;
  for (const std::string& query : queries) {
    indices.push_back(find_name_ignoring_case(tfs, query));
    if (indices.back() >= 0) continue;
    throw InputError(
        fmt::format("`{}` ('{}') is not among the TFs ({})", option, query, format_name_list(tfs)));
  }
  return indices;
}

}  // namespace regwire
