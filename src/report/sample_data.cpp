#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "report/report_data.hpp"
#include "report/result_access.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

constexpr std::size_t max_grouping_count = 4;
/// Per-sample tests are listed for up to this many values: about 0.4 MB.
constexpr Index max_sample_test_count = 20'000;
/// The sizes that the heat map's menu offers.
constexpr std::array<Index, 4> heatmap_tf_counts{20, 40, 100, 200};
constexpr Index default_heatmap_tf_count = 40;

/// A sample that `matrix` lacks gets missing values.
LabelledMatrix select_named_columns(const LabelledMatrix& matrix, const Names& samples) {
  const NameIndex source_columns(matrix.columns);
  LabelledMatrix selected{matrix.index_name, matrix.rows, samples,
                          Matrix::Constant(matrix.values.rows(), std::ssize(samples),
                                           static_cast<float>(missing_number))};
  for (Index column = 0; column < std::ssize(samples); ++column) {
    const int source_column = source_columns.find(samples[column]);
    if (source_column >= 0) selected.values.col(column) = matrix.values.col(source_column);
  }
  return selected;
}

/// The Pearson correlation of each TF's activity with its mRNA, over the samples that have both.
std::vector<double> correlate_with_mrna(const LabelledMatrix& activities,
                                        const LabelledMatrix& mrna) {
  const NameIndex mrna_rows(mrna.rows);
  std::vector<double> correlations(activities.rows.size(), missing_number);
  for (Index tf = 0; tf < activities.values.rows(); ++tf) {
    const int mrna_row = mrna_rows.find(activities.rows[tf]);
    if (mrna_row < 0) continue;
    Eigen::ArrayXd x = activities.values.row(tf).cast<double>();
    Eigen::ArrayXd y = mrna.values.row(mrna_row).cast<double>();
    const Eigen::ArrayX<bool> is_complete = (x + y).isFinite();
    const auto count = static_cast<double>(is_complete.count());
    for (Eigen::ArrayXd* values : {&x, &y}) {
      const double mean = is_complete.select(*values, 0).sum() / count;
      *values = is_complete.select(*values - mean, 0);
    }
    correlations[tf] = (x * y).sum() / std::sqrt(x.square().sum() * y.square().sum());
  }
  return correlations;
}

/// @param grouping_index the grouping that `ranking` is based on, or -1
void add_heatmap_views(const TfRanking& ranking, int grouping_index, const ActivityScaling& scaling,
                       ReportData& data) {
  for (const Index max_tf_count : heatmap_tf_counts) {
    const Index tf_count = std::min(max_tf_count, std::ssize(ranking.tfs));
    const std::vector<int> tfs(ranking.tfs.begin(), ranking.tfs.begin() + tf_count);
    HeatmapView view{ranking.menu_label, grouping_index, tf_count, ranking.criterion,
                     make_heatmap_layout(data.matrices.at("activities").values, tfs, scaling,
                                         ColumnOrder::clustered)};
    for (int index = 0; index < std::ssize(data.groupings); ++index) {
      auto& layout = view.group_layouts.emplace_back();
      if (grouping_index >= 0 && grouping_index != index) continue;
      const Matrix& means = data.matrices.at("activity_means/" + data.groupings[index].name).values;
      layout = make_heatmap_layout(means, tfs, scaling, ColumnOrder::unchanged);
    }
    data.heatmap.views.push_back(std::move(view));
    if (tf_count == std::ssize(ranking.tfs)) break;
  }
}

/// Adds `grouping` with its group means, and returns its ranking of the TFs.
TfRanking add_grouping(const Result& result, Grouping grouping,
                       const std::vector<int>& drawn_samples, ReportData& data) {
  const auto add_means = [&](const std::string& prefix, const LabelledMatrix& matrix) {
    GroupMoments moments =
        compute_group_moments(matrix.values, grouping.sample_groups, std::ssize(grouping.groups));
    data.matrices[prefix + grouping.name] = {matrix.index_name, matrix.rows, grouping.groups,
                                             moments.means.cast<float>()};
    return moments;
  };
  const GroupMoments moments = add_means("activity_means/", result.matrices.at("activities"));
  TfRanking ranking = rank_tfs_by_group_difference(result, moments);
  if (std::ssize(drawn_samples) == data.sample_count && data.matrices.contains("tf_expression")) {
    add_means("mrna_means/", data.matrices.at("tf_expression"));
  }
  grouping.sample_groups = select_elements(grouping.sample_groups, drawn_samples);
  data.groupings.push_back(std::move(grouping));
  return ranking;
}

/// Adds the table "sample_tests" if each column is a contrast of its own, as fold changes are.
void add_sample_tests(const Result& result, ReportData& data) {
  const LabelledMatrix& activities = result.matrices.at("activities");
  const bool has_contrasts = get_text_setting(result, "baseline") == "zero" &&
                             activities.values.size() <= max_sample_test_count;
  if (activities.values.cols() > 1 && !has_contrasts) return;
  TextColumn tfs{activities.rows, {}};
  TextColumn samples{activities.columns, {}};
  for (int tf = 0; tf < activities.values.rows(); ++tf) {
    tfs.codes.insert(tfs.codes.end(), activities.columns.size(), tf);
    samples.codes.append_range(make_index_range(activities.values.cols()));
  }
  Table& table = data.tables["sample_tests"];
  table.add("tf", std::move(tfs)).add("sample", std::move(samples));
  for (const auto& [matrix_name, column_name] : {std::pair{"activities", "activity"},
                                                 {"p_values", "p_value"},
                                                 {"adjusted_p_values", "adjusted_p_value"}}) {
    const LabelledMatrix* matrix = find_matrix(result, matrix_name);
    if (matrix == nullptr || matrix->values.size() != activities.values.size()) continue;
    const float* values = matrix->values.data();
    table.add(column_name, std::vector<float>(values, values + matrix->values.size()));
  }
}

}  // namespace

void add_sample_data(const Result& result, ReportData& data) {
  const LabelledMatrix* activities = find_matrix(result, "activities");
  if (activities == nullptr) return;
  data.sample_count = activities->values.cols();
  data.activity_note =
      get_text_setting(result, "method") == "aucell"
          ? "An AUCell score is high if the TF's targets are among the most expressed genes."
          : "Higher means more active where the prior's signs or the TF's role tell. Otherwise it "
            "means that most of the TF's targets are up, so that for a repressor it is low when "
            "the TF is active.";

  const std::vector<int> drawn_samples = select_drawn_samples(result);
  const Names sample_names = select_elements(activities->columns, drawn_samples);
  const LabelledMatrix& drawn_activities =
      data.matrices["activities"] = {activities->index_name, activities->rows, sample_names,
                                     activities->values(Eigen::indexing::all, drawn_samples)};
  const ActivityScaling scaling = compute_activity_scaling(activities->values);
  Table& statistics = data.tables["tf_statistics"];
  statistics.add("center", scaling.centers).add("scale", scaling.scales);
  if (const LabelledMatrix* mrna = find_matrix(result, "tf_expression")) {
    const LabelledMatrix& drawn_mrna = data.matrices["tf_expression"] =
        select_named_columns(*mrna, sample_names);
    statistics.add("mrna_correlation", correlate_with_mrna(drawn_activities, drawn_mrna));
  }

  std::vector<Grouping> groupings = select_groupings(result, activities->columns);
  if (groupings.size() > max_grouping_count) {
    data.truncation_notes.push_back(
        fmt::format("It shows {} of the {} columns of samples.tsv that form groups.",
                    max_grouping_count, groupings.size()));
    groupings.resize(max_grouping_count);
  }
  std::vector<TfRanking> group_rankings;
  for (Grouping& grouping : groupings) {
    group_rankings.push_back(add_grouping(result, std::move(grouping), drawn_samples, data));
  }
  data.heatmap = {scaling.is_standardized, scaling.value_label,
                  std::min(default_heatmap_tf_count, activities->values.rows())};
  // The first view's ranking is the default.
  if (const auto test_ranking = rank_tfs_by_tests(result)) {
    add_heatmap_views(*test_ranking, -1, scaling, data);
  } else {
    for (int index = 0; index < std::ssize(group_rankings); ++index) {
      add_heatmap_views(group_rankings[index], index, scaling, data);
    }
  }
  add_heatmap_views(rank_tfs_by_variability(result, scaling), -1, scaling, data);
  add_sample_tests(result, data);

  if (std::ssize(drawn_samples) < data.sample_count) {
    data.truncation_notes.push_back(
        fmt::format("It draws {} of the {} {}s, evenly spaced in the order of the input.{}",
                    drawn_samples.size(), group_thousands(data.sample_count), data.sample_noun,
                    data.groupings.empty() ? "" : " Group means are over all of them."));
  }
}

}  // namespace regwire::reporting
