#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "regwire/run/result.hpp"
#include "report/clustering.hpp"
#include "report/grouping.hpp"

namespace regwire::reporting {

/// A heat map shows (activity - center) / scale for each TF.
struct ActivityScaling {
  /// False with up to two samples, where a z-score would only tell which is larger.
  bool is_standardized = false;
  std::string value_label;
  std::vector<double> centers;
  std::vector<double> scales;
  /// The standard deviation over all samples, or the absolute activity of a single sample.
  std::vector<double> variabilities;
};

/// @param activities TFs x samples
[[nodiscard]] ActivityScaling compute_activity_scaling(const Matrix& activities);

struct TfRanking {
  std::vector<int> tfs;    ///< Every row of the matrix "activities", best first.
  std::string menu_label;  ///< Completes "TFs that ...".
  std::string criterion;   ///< Completes "The 40 TFs ...".
};

// In each ranking, the TFs with fewer than five targets come last.

/// @param scaling of the matrix "activities" of `result`
[[nodiscard]] TfRanking rank_tfs_by_variability(const Result& result,
                                                const ActivityScaling& scaling);

/// Ranks by the fraction of variance between groups, which does not depend on a TF's scale.
/// @param moments of the matrix "activities" of `result`, within groups of samples
[[nodiscard]] TfRanking rank_tfs_by_group_difference(const Result& result,
                                                     const GroupMoments& moments);

/// Ranks as `rank_tested_tfs` does. Returns nothing unless `result` is that of `compare`.
[[nodiscard]] std::optional<TfRanking> rank_tfs_by_tests(const Result& result);

/// Returns the evenly spaced columns of the matrix "activities" that figures draw. They are among
/// the samples of the matrix "tf_expression", if there is one.
[[nodiscard]] std::vector<int> select_drawn_samples(const Result& result);

struct HeatmapLayout {
  std::vector<int> rows;  ///< TFs, from the top.
  std::vector<ClusterMerge> row_merges;
  std::vector<int> columns;  ///< From the left.
  double color_limit = 1;    ///< The colours span [-color_limit, color_limit].
};

enum class ColumnOrder { unchanged, clustered };

/// Clusters the rows `tfs` of `values`, which are unscaled activities or their group means.
[[nodiscard]] HeatmapLayout make_heatmap_layout(const Matrix& values, const std::vector<int>& tfs,
                                                const ActivityScaling& scaling, ColumnOrder order);

struct Heatmap {
  LabelledMatrix cells;  ///< Scaled, and in drawing order.
  double color_limit = 1;
  std::string value_label;
};

/// Makes one heat map of the activities of `result`, as the report would.
/// @param tfs the number of TFs to select, or their rows in the matrix "activities"
/// @param group_column a column of the table "samples", whose group means replace the samples
/// @throws UsageError if `result` lacks activities, a row in `tfs` or `group_column`
[[nodiscard]] Heatmap make_heatmap(const Result& result,
                                   const std::variant<Index, std::vector<int>>& tfs,
                                   const std::optional<std::string>& group_column);

}  // namespace regwire::reporting
