#include "report/grouping.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "report/result_access.hpp"

namespace regwire::reporting {
namespace {

constexpr Index max_group_count = 60;

/// False for a constant column, and for one of identifiers or measurements.
bool is_categorical(const Grouping& grouping) {
  const Index group_count = std::ssize(grouping.groups);
  const Index grouped_sample_count =
      std::ssize(grouping.sample_groups) - std::ranges::count(grouping.sample_groups, -1);
  return group_count >= 2 && group_count <= max_group_count && group_count < grouped_sample_count;
}

Grouping make_grouping(const Column& column, const std::vector<int>& sample_rows) {
  const TextColumn labels = to_text_column(column);
  Grouping grouping{.name = column.name};
  std::vector<int> level_groups(labels.levels.size(), -1);
  for (const int row : sample_rows) {
    if (row < 0 || labels[row].empty() || labels[row] == "NA") {
      grouping.sample_groups.push_back(-1);
      continue;
    }
    int& group = level_groups[labels.codes[row]];
    if (group < 0) {
      group = static_cast<int>(grouping.groups.size());
      grouping.groups.push_back(labels[row]);
    }
    grouping.sample_groups.push_back(group);
  }
  return grouping;
}

}  // namespace

std::vector<Grouping> make_groupings(const Result& result, const Names& samples) {
  const Table* table = find_table(result, "samples");
  if (table == nullptr || table->columns.empty()) return {};
  const NameIndex table_rows(get_texts(*table, table->columns.front().name));
  std::vector<int> sample_rows;
  for (const std::string& sample : samples) sample_rows.push_back(table_rows.find(sample));
  std::vector<Grouping> groupings;
  for (const Column& column : table->columns | std::views::drop(1)) {
    groupings.push_back(make_grouping(column, sample_rows));
  }
  return groupings;
}

std::vector<Grouping> select_groupings(const Result& result, const Names& samples) {
  std::vector<Grouping> groupings = make_groupings(result, samples);
  std::erase_if(groupings, std::not_fn(is_categorical));
  const std::string tested_column = get_text_setting(result, "column");
  std::ranges::stable_partition(groupings, [](const Grouping& grouping) {
    constexpr std::array design_columns{"group", "condition", "treatment"};
    return std::ranges::contains(design_columns, grouping.name);
  });
  std::ranges::stable_partition(
      groupings, [&](const Grouping& grouping) { return grouping.name == tested_column; });
  return groupings;
}

GroupMoments compute_group_moments(const Matrix& values, const std::vector<int>& sample_groups,
                                   Index group_count) {
  const MatrixD zeros = MatrixD::Zero(values.rows(), group_count);
  GroupMoments moments{zeros, zeros, zeros};
  for (Index row = 0; row < values.rows(); ++row) {
    double* counts = moments.counts.row(row).data();
    double* means = moments.means.row(row).data();
    double* squares = moments.squared_deviations.row(row).data();
    for (Index sample = 0; sample < values.cols(); ++sample) {
      const double value = values(row, sample);
      const int group = sample_groups[sample];
      if (group < 0 || !std::isfinite(value)) continue;
      ++counts[group];
      means[group] += value;
      squares[group] += value * value;
    }
    // Sums of single-precision values in double precision leave ample digits for this subtraction.
    for (Index group = 0; group < group_count; ++group) {
      const double sum = means[group];
      means[group] = sum / counts[group];
      if (counts[group] > 0) squares[group] = std::max(0.0, squares[group] - sum * means[group]);
    }
  }
  return moments;
}

}  // namespace regwire::reporting
