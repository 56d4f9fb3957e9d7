#include "commands/compare/summary.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// The values of `column` in the significant rows of `table`.
Names list_significant(const Table& table, const char* column) {
  const Column& adjusted = table.at("adjusted_p_value");
  const Column& values = table.at(column);
  Names names;
  for (Index row = 0; row < table.rows(); ++row) {
    if (adjusted.number(row) <= significance_level) names.push_back(values.text(row));
  }
  return names;
}

/// "Compared A (n = 3) with B (n = 3)", or its equivalent for `config.kind` and strata.
std::string describe_design(const ComparisonConfig& config, const ComparisonTests& tests) {
  const Replicates& replicates = tests.strata.front().replicates;
  const std::string& variable = config.variable->name;
  if (config.kind == ComparisonKind::trend) return fmt::format("Fitted trends along {}", variable);
  if (config.kind == ComparisonKind::rest)
    return fmt::format("Compared each {} with the rest", variable);
  if (config.by != nullptr)
    return fmt::format("Compared each {} with {}", variable, config.reference);
  Names groups;
  for (int group = 0; group < std::ssize(replicates.groups); ++group) {
    groups.push_back(fmt::format("{} (n = {}{})", replicates.groups[group],
                                 std::ranges::count(replicates.design.groups, group),
                                 config.has_replicates ? "" : " cells"));
  }
  return fmt::format("Compared {} with {}", format_name_list({groups.begin() + 1, groups.end()}),
                     groups[0]);
}

/// One line for each of the first groups, with its best significant markers.
std::string describe_markers(const Table& markers) {
  constexpr int max_line_count = 20;
  constexpr int max_rank = 5;
  std::string text;
  int line_count = 0;
  bool has_line = false;
  for (Index row = 0; row < markers.rows(); ++row) {
    const double rank = markers.at("rank").number(row);
    if (rank == 1) has_line = false;
    if (rank > max_rank || !(markers.at("adjusted_p_value").number(row) <= significance_level))
      continue;
    if (has_line) {
      text += ", ";
    } else if (line_count++ < max_line_count) {
      const Column* stratum = markers.find("stratum");
      text += fmt::format("\nMarkers of {}{}: ", markers.at("group").text(row),
                          stratum != nullptr ? " in " + stratum->text(row) : "");
    } else {
      break;
    }
    has_line = true;
    text += markers.at("tf").text(row);
  }
  return text;
}

}  // namespace

void add_comparison_summary(const ComparisonConfig& config, const ComparisonTests& tests,
                            Result& result) {
  const bool is_trend = config.kind == ComparisonKind::trend;
  const Table& tf_table = result.tables.at(is_trend ? "tf_trends" : "tf_differences");
  const Names tfs = TextColumn::from_strings(list_significant(tf_table, "tf")).levels;
  Index replicate_count = 0;
  for (const StratumTests& stratum : tests.strata)
    replicate_count += std::ssize(stratum.replicates.members);
  result.record.set("sizes/replicates", replicate_count);
  result.record.set("significant/tfs", std::ssize(tfs));

  std::string& summary = result.summary = describe_design(config, tests);
  if (config.by != nullptr) {
    summary += fmt::format(" within {} values of {}", tests.strata.size(), config.by->name);
  }
  summary += fmt::format(". At a false discovery rate of {:g}%, {} TFs {} in activity",
                         100 * significance_level, tfs.size(), is_trend ? "change" : "differ");
  if (!tfs.empty()) summary += fmt::format(" ({})", format_name_list(tfs));
  if (config.kind == ComparisonKind::reference) {
    const Index edge_count =
        std::ssize(list_significant(result.tables.at("edge_differences"), "source"));
    result.record.set("significant/edges", edge_count);
    if (config.has_replicates) summary += fmt::format(" and {} edges in strength", edge_count);
  }
  summary += '.';
  if (config.kind == ComparisonKind::rest) summary += describe_markers(result.tables.at("markers"));
}

}  // namespace regwire
