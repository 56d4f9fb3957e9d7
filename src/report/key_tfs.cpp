#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "report/command_reports.hpp"
#include "report/conclusions.hpp"
#include "report/heatmap.hpp"
#include "report/result_access.hpp"
#include "report/test_ranking.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

constexpr std::size_t max_key_tf_count = 12;

Conclusion make_tf_conclusion(std::string title, std::string text, Names tfs) {
  tfs.resize(std::min(tfs.size(), max_key_tf_count));
  return {"tfs", false, std::move(title), std::move(text), std::move(tfs)};
}

Conclusion describe_tested_tfs(const Result& result, const TfTests& tests) {
  const double level = get_significance_level(result);
  Names tfs = rank_tested_tfs(tests, level);
  const TextColumn row_tfs = to_text_column(tests.table->at("tf"));
  const std::vector<double> p_values = get_numbers(*tests.table, "adjusted_p_value");
  std::vector<bool> is_significant(row_tfs.levels.size());
  for (std::size_t row = 0; row < p_values.size(); ++row) {
    if (p_values[row] <= level) is_significant[row_tfs.codes[row]] = true;
  }
  const NameIndex tf_codes(row_tfs.levels);
  std::erase_if(tfs, [&](const std::string& tf) { return !is_significant[tf_codes.find(tf)]; });
  if (tfs.empty()) {
    return make_tf_conclusion(
        "No TF is significant",
        fmt::format("None has an adjusted p-value of at most {:g}. The figures rank the TFs "
                    "nonetheless, and their first ones may be noise.",
                    level),
        {});
  }
  std::string text =
      fmt::format("{} at an adjusted p-value of {:g}, {}.",
                  format_quantity(static_cast<double>(tfs.size()), "TF"), level,
                  tests.conditions.levels.size() > 1 ? "the clearest of each comparison in turn"
                                                     : "the clearest first");
  std::string title = tests.table_name == "markers" ? "Marker TFs" : "TFs that differ";
  if (tests.table_name == "tf_trends") {
    title = fmt::format("TFs that change along {}", get_text_setting(result, "trend"));
  }
  return make_tf_conclusion(std::move(title), std::move(text), std::move(tfs));
}

/// By the regulon test if the run has one, else by the number of edges in the network.
std::optional<Conclusion> describe_regulons(const Result& result, const Table& regulators) {
  const Names tfs = get_texts(regulators, "tf");
  if (regulators.find("adjusted_p_value") != nullptr) {
    const double level = get_significance_level(result);
    const std::vector<double> p_values = get_numbers(regulators, "adjusted_p_value");
    std::vector<int> rows = rank_ascending(get_numbers(regulators, "p_value"));
    std::erase_if(rows, [&](int row) { return !(p_values[row] <= level); });
    if (rows.empty()) return std::nullopt;
    return make_tf_conclusion(
        "TFs with a coherent regulon",
        fmt::format("The prior targets of {} of the {} are co-expressed in these {}s, at an "
                    "adjusted p-value of {:g}. The clearest come first.",
                    group_thousands(std::ssize(rows)),
                    format_quantity(static_cast<double>(tfs.size()), "TF"), get_sample_noun(result),
                    level),
        select_elements(tfs, rows));
  }
  const std::vector<double> target_counts = count_network_targets(regulators);
  std::vector<int> rows = rank_descending(target_counts);
  std::erase_if(rows, [&](int row) { return target_counts[row] == 0; });
  if (rows.empty()) return std::nullopt;
  return make_tf_conclusion("TFs with the most targets",
                            "A regulon's size partly reflects how well the prior covers its TF.",
                            select_elements(tfs, rows));
}

Conclusion describe_perturbation_screen(const Result& result, const Table& screen) {
  const double level = get_significance_level(result);
  const std::vector<double> p_values = get_numbers(screen, "adjusted_p_value");
  Names perturbations;
  for (Index row = 0; row < screen.rows(); ++row) {
    if (!(p_values[row] <= level)) continue;
    perturbations.push_back(screen.at("tf").text(row));
  }
  std::string text = fmt::format(
      "{} at an adjusted p-value of {:g}. These are predictions, to be tested by experiment.",
      format_quantity(static_cast<double>(perturbations.size()), "perturbation"), level);
  return make_tf_conclusion(
      fmt::format("TFs that may lead from {} to {}", get_text_setting(result, "from"),
                  get_text_setting(result, "to")),
      std::move(text), std::move(perturbations));
}

Conclusion describe_single_sample(const Result& result, const LabelledMatrix& activities) {
  std::vector<int> rows =
      rank_tfs_by_variability(result, compute_activity_scaling(activities.values)).tfs;
  const LabelledMatrix* p_values = find_matrix(result, "adjusted_p_values");
  if (p_values == nullptr) {
    return make_tf_conclusion("TFs with the largest activities", "Furthest from zero first.",
                              select_elements(activities.rows, rows));
  }
  const double level = get_significance_level(result);
  const NameIndex p_value_rows(p_values->rows);
  std::erase_if(rows, [&](int row) {
    const int p_value_row = p_value_rows.find(activities.rows[row]);
    return p_value_row < 0 || !(p_values->values(p_value_row, 0) <= level);
  });
  return make_tf_conclusion(
      rows.empty() ? "No TF is significant" : "TFs with a significant activity",
      fmt::format("{} at an adjusted p-value of {:g}.",
                  format_quantity(static_cast<double>(rows.size()), "TF"), level),
      select_elements(activities.rows, rows));
}

Conclusion describe_activities(const Result& result, const LabelledMatrix& activities) {
  if (activities.values.cols() == 1) return describe_single_sample(result, activities);
  constexpr std::string_view advice = "This is a ranking and not a test; `regwire compare` tests.";
  const std::vector<Grouping> groupings = select_groupings(result, activities.columns);
  if (groupings.empty()) {
    const TfRanking ranking =
        rank_tfs_by_variability(result, compute_activity_scaling(activities.values));
    return make_tf_conclusion("TFs whose activity varies most", std::string(advice),
                              select_elements(activities.rows, ranking.tfs));
  }
  const Grouping& grouping = groupings.front();
  const TfRanking ranking = rank_tfs_by_group_difference(
      result, compute_group_moments(activities.values, grouping.sample_groups,
                                    std::ssize(grouping.groups)));
  return make_tf_conclusion(fmt::format("TFs that differ most by {}", grouping.name),
                            std::string(advice), select_elements(activities.rows, ranking.tfs));
}

}  // namespace

std::optional<Conclusion> find_key_tfs(const Result& result) {
  if (const auto tests = find_tf_tests(result)) return describe_tested_tfs(result, *tests);
  if (const Table* screen = find_table(result, "screen")) {
    return describe_perturbation_screen(result, *screen);
  }
  if (count_edges(result)) return describe_regulons(result, result.tables.at("regulators"));
  const LabelledMatrix* activities = find_matrix(result, "activities");
  if (activities == nullptr) return std::nullopt;
  return describe_activities(result, *activities);
}

}  // namespace regwire::reporting
