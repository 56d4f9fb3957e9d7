#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "report/report_data.hpp"
#include "report/result_access.hpp"
#include "report/test_ranking.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

/// The dot plot shows about this many TFs, but at least one and at most ten of each condition.
constexpr Index dot_plot_tf_count = 40;
constexpr Index max_dot_plot_condition_count = 60;
/// About 1 MB, at 40 points per curve.
constexpr std::size_t max_trend_curve_count = 1200;

Table count_condition_tests(const Table& tests, double significance_level) {
  const TextColumn conditions = make_condition_column(tests);
  const std::vector<double> p_values = get_numbers(tests, "adjusted_p_value");
  std::vector<std::int64_t> tested_counts(conditions.levels.size());
  std::vector<std::int64_t> significant_counts(conditions.levels.size());
  for (Index row = 0; row < tests.rows(); ++row) {
    if (std::isfinite(p_values[row])) ++tested_counts[conditions.codes[row]];
    if (p_values[row] <= significance_level) ++significant_counts[conditions.codes[row]];
  }
  Table table;
  table.add("condition", conditions.levels).add("tested_count", std::move(tested_counts));
  table.add("significant_count", std::move(significant_counts));
  return table;
}

/// Adds the table "dot_plot": the tests of the best TFs in every condition.
void add_dot_plot(const TfTests& tests, ReportData& data) {
  const Index condition_count = std::ssize(tests.conditions.levels);
  if (condition_count < 2 || condition_count > max_dot_plot_condition_count) return;
  data.dot_plot_tfs =
      select_dot_plot_tfs(tests, std::clamp<Index>(dot_plot_tf_count / condition_count, 1, 10));
  const NameIndex selected_tfs(data.dot_plot_tfs);
  const TextColumn tfs = to_text_column(tests.table->at("tf"));
  std::vector<int> rows = make_index_range(tests.table->rows());
  std::erase_if(rows, [&](int row) { return selected_tfs.find(tfs[row]) < 0; });
  Table& table = data.tables["dot_plot"] = tests.table->select_rows(rows);
  table.add("condition",
            TextColumn{tests.conditions.levels, select_elements(tests.conditions.codes, rows)});
}

/// Adds the curves of the trends with the smallest p-values.
void add_trend_curves(const Table& trends, const Table& curves, ReportData& data) {
  const TextColumn trend_conditions = make_condition_column(trends);
  const Names trend_tfs = get_texts(trends, "tf");
  std::set<std::pair<std::string_view, std::string_view>> selected_curves;
  for (const int row : rank_ascending(get_numbers(trends, "p_value"))) {
    if (selected_curves.size() == max_trend_curve_count) break;
    selected_curves.emplace(trend_conditions[row], trend_tfs[row]);
  }
  const TextColumn conditions = make_condition_column(curves);
  const TextColumn tfs = to_text_column(curves.at("tf"));
  std::vector<int> rows = make_index_range(curves.rows());
  std::erase_if(rows,
                [&](int row) { return !selected_curves.contains({conditions[row], tfs[row]}); });
  Table& table = data.tables["trend_curves"] = curves.select_rows(rows);
  table.add("condition", TextColumn{conditions.levels, select_elements(conditions.codes, rows)});
  if (table.rows() == curves.rows()) return;
  data.truncation_notes.push_back(
      fmt::format("It holds the curves of the {} trends with the smallest p-values.",
                  group_thousands(std::ssize(selected_curves))));
}

/// Adds the table "sample_trend": the trend value and the stratum of each drawn sample.
void add_sample_trend(const Result& result, ReportData& data) {
  const Table* samples = find_table(result, "samples");
  if (samples == nullptr || !data.matrices.contains("activities")) return;
  const NameIndex sample_rows(get_texts(*samples, samples->columns.front().name));
  const Names all_values = get_texts(*samples, get_text_setting(result, "trend"));
  const Names all_strata = get_texts(*samples, get_text_setting(result, "by"));
  Names values;
  Names strata;
  for (const std::string& sample : data.matrices.at("activities").columns) {
    const int row = sample_rows.find(sample);
    values.push_back(row < 0 ? "" : all_values[row]);
    strata.push_back(row < 0 ? "" : all_strata[row]);
  }
  data.tables["sample_trend"].add("value", values).add("condition", strata);
}

}  // namespace

void add_comparison_data(const Result& result, ReportData& data) {
  const auto tests = find_tf_tests(result);
  if (!tests) return;
  for (const char* name : {"tf_differences", "tf_trends"}) {
    if (const Table* table = find_table(result, name)) {
      data.tables["conditions"] = count_condition_tests(*table, data.significance_level);
    }
  }
  add_dot_plot(*tests, data);
  if (const Table* curves = find_table(result, "trend_curves")) {
    add_trend_curves(*tests->table, *curves, data);
    add_sample_trend(result, data);
  }
}

void mark_significant_rows(ReportData& data) {
  for (auto& [name, table] : data.tables) {
    if (table.find("adjusted_p_value") == nullptr) continue;
    TextColumn flags{{"", "yes"}, {}};
    for (const double p_value : get_numbers(table, "adjusted_p_value")) {
      flags.codes.push_back(p_value <= data.significance_level ? 1 : 0);
    }
    table.add("is_significant", std::move(flags));
  }
}

}  // namespace regwire::reporting
