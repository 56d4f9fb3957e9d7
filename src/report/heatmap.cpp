#include "report/heatmap.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "regwire/core/errors.hpp"
#include "report/result_access.hpp"
#include "report/test_ranking.hpp"

namespace regwire::reporting {
namespace {

constexpr Index max_drawn_sample_count = 500;
/// Bounds the size of the page: 2 bytes per value, before Base64.
constexpr Index max_drawn_value_count = 500'000;
/// Z-scores are clipped here, so that outliers do not flatten the colours.
constexpr double max_z_score_limit = 2.5;

/// `compare` tests no smaller regulon by default, since one or two genes would decide its activity.
constexpr double min_ranked_target_count = 5;

/// Sorts the rows of the matrix "activities" by descending `scores`, with small regulons last.
std::vector<int> rank_scored_tfs(const Result& result, const std::vector<double>& scores) {
  std::vector<int> rows = rank_descending(scores);
  const Table* regulators = find_table(result, "regulators");
  if (regulators == nullptr) return rows;
  const Names& tfs = result.matrices.at("activities").rows;
  const NameIndex regulator_rows(get_texts(*regulators, "tf"));
  const std::vector<double> target_counts = count_network_targets(*regulators);
  const std::vector<double> prior_counts = get_numbers(*regulators, "prior_targets");
  std::ranges::stable_partition(rows, [&](int row) {
    const int regulator = regulator_rows.find(tfs[row]);
    return regulator >= 0 &&
           std::max(target_counts[regulator], prior_counts[regulator]) >= min_ranked_target_count;
  });
  return rows;
}

Matrix scale_tf_rows(const Matrix& values, const std::vector<int>& tfs,
                     const ActivityScaling& scaling) {
  Matrix scaled(std::ssize(tfs), values.cols());
  for (Index row = 0; row < scaled.rows(); ++row) {
    const int tf = tfs[row];
    for (Index column = 0; column < scaled.cols(); ++column) {
      scaled(row, column) =
          static_cast<float>((values(tf, column) - scaling.centers[tf]) / scaling.scales[tf]);
    }
  }
  return scaled;
}

/// Rounds the largest magnitude up: z-scores to a multiple of 0.5, others to two digits.
double get_color_limit(const Matrix& scaled, bool is_standardized) {
  const double max_magnitude = scaled.array().isFinite().select(scaled.array().abs(), 0).maxCoeff();
  if (max_magnitude == 0) return 1;
  const double step =
      is_standardized ? 0.5 : std::pow(10, std::floor(std::log10(max_magnitude)) - 1);
  const double limit = std::ceil(max_magnitude / step) * step;
  return is_standardized ? std::min(limit, max_z_score_limit) : limit;
}

Grouping get_grouping(const Result& result, const Names& samples, const std::string& column) {
  for (Grouping& grouping : make_groupings(result, samples)) {
    if (grouping.name == column && !grouping.groups.empty()) return std::move(grouping);
  }
  throw UsageError(
      fmt::format("`groupby` ('{}') must be a column of the table of samples that "
                  "has at least one value",
                  column));
}

std::vector<int> select_tfs(const std::variant<Index, std::vector<int>>& tfs, TfRanking ranking) {
  const Index tf_count = std::ssize(ranking.tfs);
  if (const auto* rows = std::get_if<std::vector<int>>(&tfs)) {
    const auto is_in_range = [&](int row) { return row >= 0 && row < tf_count; };
    if (!rows->empty() && std::ranges::all_of(*rows, is_in_range)) return *rows;
    throw UsageError(fmt::format("`tfs` must hold at least one of the {} TFs", tf_count));
  }
  const Index requested_count = std::get<Index>(tfs);
  if (requested_count < 1) {
    throw UsageError(fmt::format("`tfs` ({}) must be at least 1", requested_count));
  }
  ranking.tfs.resize(std::min(requested_count, tf_count));
  return std::move(ranking.tfs);
}

}  // namespace

ActivityScaling compute_activity_scaling(const Matrix& activities) {
  const bool is_standardized = activities.cols() > 2;
  ActivityScaling scaling{is_standardized, is_standardized ? "Activity (z-score)" : "Activity"};
  for (const auto& row : activities.rowwise()) {
    const auto is_finite = row.array().isFinite();
    const auto values = row.array().cast<double>();
    const auto count = static_cast<double>(is_finite.count());
    const double mean = is_finite.select(values, 0).sum() / count;
    const double variance = is_finite.select(values - mean, 0).square().sum() / (count - 1);
    scaling.centers.push_back(is_standardized ? mean : 0);
    scaling.scales.push_back(is_standardized && variance > 0 ? std::sqrt(variance) : 1);
    scaling.variabilities.push_back(activities.cols() == 1 ? std::abs(mean) : std::sqrt(variance));
  }
  return scaling;
}

TfRanking rank_tfs_by_variability(const Result& result, const ActivityScaling& scaling) {
  return {rank_scored_tfs(result, scaling.variabilities), "vary most", "that vary most"};
}

TfRanking rank_tfs_by_group_difference(const Result& result, const GroupMoments& moments) {
  std::vector<double> scores;
  for (Index tf = 0; tf < moments.means.rows(); ++tf) {
    const Eigen::ArrayXd counts = moments.counts.row(tf);
    const Eigen::ArrayXd means = (counts > 0).select(moments.means.row(tf).transpose().array(), 0);
    const double grand_mean = (counts * means).sum() / counts.sum();
    const double between_squares = (counts * (means - grand_mean).square()).sum();
    const double within_squares = moments.squared_deviations.row(tf).sum();
    // Without replicates, only the size of the differences can rank the TFs.
    scores.push_back(counts.maxCoeff() > 1 ? between_squares / (between_squares + within_squares)
                                           : between_squares);
  }
  return {rank_scored_tfs(result, scores), "differ most between groups",
          "that differ most between groups, relative to their variation within groups"};
}

std::optional<TfRanking> rank_tfs_by_tests(const Result& result) {
  const auto tests = find_tf_tests(result);
  if (!tests) return std::nullopt;
  const NameIndex tf_ranks(rank_tested_tfs(*tests, get_significance_level(result)));
  std::vector<double> ranks;
  for (const std::string& tf : result.matrices.at("activities").rows) {
    const int rank = tf_ranks.find(tf);
    ranks.push_back(rank < 0 ? missing_number : rank);
  }
  const bool has_one_condition = tests->conditions.levels.size() < 2;
  return TfRanking{rank_ascending(ranks), "rank first in the tests",
                   has_one_condition ? "that rank first in the tests"
                                     : "that rank first in the tests, from each contrast in turn"};
}

std::vector<int> select_drawn_samples(const Result& result) {
  const LabelledMatrix& activities = result.matrices.at("activities");
  std::vector<int> candidates;
  if (const LabelledMatrix* mrna = find_matrix(result, "tf_expression")) {
    const NameIndex mrna_columns(mrna->columns);
    for (int sample = 0; sample < std::ssize(activities.columns); ++sample) {
      if (mrna_columns.find(activities.columns[sample]) >= 0) candidates.push_back(sample);
    }
  }
  if (candidates.empty()) candidates = make_index_range(activities.values.cols());
  const Index max_count = std::clamp<Index>(max_drawn_value_count / activities.values.rows(), 1,
                                            max_drawn_sample_count);
  return select_elements(candidates, make_spaced_indices(std::ssize(candidates), max_count));
}

HeatmapLayout make_heatmap_layout(const Matrix& values, const std::vector<int>& tfs,
                                  const ActivityScaling& scaling, ColumnOrder order) {
  const Matrix scaled = scale_tf_rows(values, tfs, scaling);
  Dendrogram row_tree = cluster_rows(scaled);
  return {.rows = select_elements(tfs, row_tree.leaf_order),
          .row_merges = std::move(row_tree.merges),
          .columns = order == ColumnOrder::clustered ? cluster_rows(scaled.transpose()).leaf_order
                                                     : make_index_range(values.cols()),
          .color_limit = get_color_limit(scaled, scaling.is_standardized)};
}

Heatmap make_heatmap(const Result& result, const std::variant<Index, std::vector<int>>& tfs,
                     const std::optional<std::string>& group_column) {
  const LabelledMatrix* activities = find_matrix(result, "activities");
  if (activities == nullptr) {
    throw UsageError(fmt::format("this result of {} has no activities", result.command));
  }
  const ActivityScaling scaling = compute_activity_scaling(activities->values);
  Matrix values;
  Names column_names;
  TfRanking ranking;
  if (group_column) {
    const Grouping grouping = get_grouping(result, activities->columns, *group_column);
    const GroupMoments moments = compute_group_moments(activities->values, grouping.sample_groups,
                                                       std::ssize(grouping.groups));
    values = moments.means.cast<float>();
    column_names = grouping.groups;
    ranking = rank_tfs_by_group_difference(result, moments);
  } else {
    const std::vector<int> samples = select_drawn_samples(result);
    values = activities->values(Eigen::indexing::all, samples);
    column_names = select_elements(activities->columns, samples);
    ranking = rank_tfs_by_variability(result, scaling);
  }
  if (auto test_ranking = rank_tfs_by_tests(result)) ranking = std::move(*test_ranking);
  const HeatmapLayout layout =
      make_heatmap_layout(values, select_tfs(tfs, std::move(ranking)), scaling,
                          group_column ? ColumnOrder::unchanged : ColumnOrder::clustered);
  const Matrix scaled = scale_tf_rows(values, layout.rows, scaling);
  return {.cells = {activities->index_name, select_elements(activities->rows, layout.rows),
                    select_elements(column_names, layout.columns),
                    scaled(Eigen::indexing::all, layout.columns)},
          .color_limit = layout.color_limit,
          .value_label = scaling.value_label};
}

}  // namespace regwire::reporting
