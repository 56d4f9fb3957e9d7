#include "commands/common/regulator_columns.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"

namespace regwire {

Names describe_sign_sources(const Dataset& data, const std::vector<GeneTfPair>& edges) {
  Names sources(data.tfs.size());
  for (const auto [gene, tf] : edges) {
    if (!data.tf_roles.empty() && data.tf_roles[tf] != 0) {
      sources[tf] = "tf roles";
    } else if (data.signs.coeff(gene, tf) != 0) {
      sources[tf] = "prior signs";
    } else if (sources[tf].empty()) {
      sources[tf] = "most targets up";
    }
  }
  return sources;
}

Names list_correlated_tfs(const Names& tfs, Matrix activities, const RunContext& run) {
  constexpr double min_correlation = 0.95;
  constexpr std::size_t max_name_count = 5;
  Names lists;
  for (auto& matches : find_correlated_rows(std::move(activities), min_correlation, run)) {
    matches.resize(std::min(matches.size(), max_name_count));
    lists.push_back(fmt::to_string(fmt::join(select_elements(tfs, matches), "; ")));
  }
  return lists;
}

}  // namespace regwire
