#include "report/test_ranking.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "report/result_access.hpp"

namespace regwire::reporting {
namespace {

/// Returns the column `name`, or a column of empty strings.
TextColumn get_optional_labels(const Table& table, std::string_view name) {
  if (const Column* column = table.find(name)) return to_text_column(*column);
  return {{""}, std::vector<int>(table.rows())};
}

std::string join_condition(const std::string& contrast, const std::string& stratum) {
  if (contrast.empty() || stratum.empty()) return contrast + stratum;
  return fmt::format("{} in {}", contrast, stratum);
}

Names get_unique_tfs(const Table& table, const std::vector<int>& rows) {
  const TextColumn tfs = to_text_column(table.at("tf"));
  std::vector<bool> is_seen(tfs.levels.size());
  Names unique_tfs;
  for (const int row : rows) {
    if (!is_seen[tfs.codes[row]]) unique_tfs.push_back(tfs[row]);
    is_seen[tfs.codes[row]] = true;
  }
  return unique_tfs;
}

}  // namespace

TextColumn make_condition_column(const Table& table) {
  const TextColumn contrasts =
      get_optional_labels(table, table.find("contrast") != nullptr ? "contrast" : "group");
  const TextColumn strata = get_optional_labels(table, "stratum");
  std::map<std::pair<int, int>, int> pair_codes;
  std::vector<int*> row_codes;
  for (Index row = 0; row < table.rows(); ++row) {
    row_codes.push_back(&pair_codes[{contrasts.codes[row], strata.codes[row]}]);
  }
  std::multimap<std::string, int*> label_codes;
  for (auto& [pair, code] : pair_codes) {
    label_codes.emplace(join_condition(contrasts.levels[pair.first], strata.levels[pair.second]),
                        &code);
  }
  TextColumn conditions;
  for (const auto& [label, code] : label_codes) {
    *code = static_cast<int>(conditions.levels.size());
    conditions.levels.push_back(label);
  }
  for (const int* code : row_codes) conditions.codes.push_back(*code);
  return conditions;
}

std::optional<TfTests> find_tf_tests(const Result& result) {
  for (const char* name : {"markers", "tf_differences", "tf_trends"}) {
    const Table* table = find_table(result, name);
    if (table == nullptr) continue;
    TfTests tests{name, table, make_condition_column(*table)};
    tests.ranked_rows.resize(tests.conditions.levels.size());
    const std::vector<double> keys =
        get_numbers(*table, table->find("rank") != nullptr ? "rank" : "p_value");
    for (const int row : rank_ascending(keys)) {
      if (std::isfinite(keys[row])) tests.ranked_rows[tests.conditions.codes[row]].push_back(row);
    }
    return tests;
  }
  return std::nullopt;
}

Names rank_tested_tfs(const TfTests& tests, double significance_level) {
  const std::vector<double> p_values = get_numbers(*tests.table, "adjusted_p_value");
  // A small group has markers too, although none of them may be significant.
  const bool prefers_significant = tests.table_name != "markers";
  const std::vector<double> tie_breakers = get_numbers(*tests.table, "p_value");
  std::vector<std::tuple<bool, std::size_t, double>> keys(tests.table->rows());
  std::vector<int> rows;
  for (const std::vector<int>& condition_rows : tests.ranked_rows) {
    for (std::size_t rank = 0; rank < condition_rows.size(); ++rank) {
      const int row = rows.emplace_back(condition_rows[rank]);
      keys[row] = {prefers_significant && !(p_values[row] <= significance_level), rank,
                   std::fmin(tie_breakers[row], 1)};
    }
  }
  std::ranges::stable_sort(rows, {}, [&](int row) { return keys[row]; });
  return get_unique_tfs(*tests.table, rows);
}

Names select_dot_plot_tfs(const TfTests& tests, Index count) {
  std::vector<int> rows;
  for (const std::vector<int>& condition_rows : tests.ranked_rows) {
    rows.append_range(condition_rows | std::views::take(count));
  }
  return get_unique_tfs(*tests.table, rows);
}

}  // namespace regwire::reporting
