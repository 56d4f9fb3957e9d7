#include <algorithm>
#include <map>

#include "core/indices.hpp"
#include "report/report_data.hpp"
#include "report/result_access.hpp"
#include "run/run_directory.hpp"

namespace regwire::reporting {
namespace {

/// TFs x groups: the number of targets in each group's network, for the TFs with the largest sums.
LabelledMatrix count_group_targets(const std::vector<Result>& groups) {
  constexpr std::size_t max_tf_count = 25;
  LabelledMatrix counts{.index_name = "tf"};
  std::map<std::string, Vector> tf_counts;
  for (Index group = 0; group < std::ssize(groups); ++group) {
    counts.columns.push_back(groups[group].group);
    const Table* edges = find_table(groups[group], "edges");
    if (edges == nullptr) continue;
    const TextColumn sources = to_text_column(edges->at("source"));
    std::vector<Vector*> level_counts;
    for (const std::string& tf : sources.levels) {
      level_counts.push_back(
          &tf_counts.try_emplace(tf, Vector::Zero(std::ssize(groups))).first->second);
    }
    for (const int code : sources.codes) ++(*level_counts[code])[group];
  }
  Names tfs;
  std::vector<double> totals;
  for (const auto& [tf, target_counts] : tf_counts) {
    tfs.push_back(tf);
    totals.push_back(target_counts.sum());
  }
  counts.rows = select_elements(tfs, rank_descending(totals));
  counts.rows.resize(std::min(tfs.size(), max_tf_count));
  counts.values.resize(std::ssize(counts.rows), std::ssize(groups));
  for (Index row = 0; row < counts.values.rows(); ++row) {
    counts.values.row(row) = tf_counts.at(counts.rows[row]);
  }
  return counts;
}

}  // namespace

void add_group_index(const Result& result, ReportData& data) {
  if (result.groups.empty()) return;
  Names labels;
  std::vector<double> sample_counts;
  std::vector<std::int64_t> edge_counts;
  std::vector<double> prior_support;
  for (const Result& group : result.groups) {
    labels.push_back(group.group);
    sample_counts.push_back(group.record.number("sizes/samples"));
    edge_counts.push_back(count_table_rows(group, "edges"));
    prior_support.push_back(group.record.number("prior_support"));
  }
  Table& table = data.tables["groups"];
  table.add("group", labels).add("directory", make_group_directory_names(result));
  table.add("samples", std::move(sample_counts)).add("edges", std::move(edge_counts));
  table.add("prior_support", std::move(prior_support));
  if (!find_command_report(result.command)->revises_prior) return;
  LabelledMatrix counts = count_group_targets(result.groups);
  if (!counts.rows.empty()) data.matrices["group_targets"] = std::move(counts);
}

}  // namespace regwire::reporting
