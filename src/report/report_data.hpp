#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "regwire/run/result.hpp"
#include "report/command_reports.hpp"
#include "report/grouping.hpp"
#include "report/heatmap.hpp"

namespace regwire::reporting {

/// A headline number of the overview.
struct ReportMetric {
  std::string label;
  double value = 0;
  std::string format = "count";  ///< "count", "number" or "percent".
};

/// One selection of TFs that the heat map's controls offer.
struct HeatmapView {
  std::string ranking;  ///< The label of the ranking in its menu.
  int grouping = -1;    ///< The grouping that the ranking is based on, or -1.
  Index tf_count = 0;
  std::string criterion;
  HeatmapLayout sample_layout;
  /// The layout of group means, for each grouping that this view can be shown with.
  std::vector<std::optional<HeatmapLayout>> group_layouts;
};

struct HeatmapData {
  bool is_standardized = false;
  std::string value_label;
  Index default_tf_count = 0;
  std::vector<HeatmapView> views;
};

/// A numeric column of the table "evidence".
struct EvidenceColumn {
  std::string name;
  std::string label;        ///< Empty if the name serves.
  std::string description;  ///< May be empty.
};

/// A table that the page lists with all its columns, and draws no figure of.
struct ListedTable {
  std::string name;
  std::string title;
  std::string note;
};

/// Everything that the page shows, truncated to a size that can be sent by email. The scripts
/// compute no statistic.
struct ReportData {
  Record record;
  std::map<std::string, Table> tables;
  std::map<std::string, LabelledMatrix> matrices;
  std::vector<ListedTable> listed_tables;
  Names truncated_tables;
  Names truncation_notes;  ///< Sentences on what was omitted.

  std::string title;
  std::vector<ReportMetric> metrics;
  bool leads_with_metrics = false;
  std::string dropped_summary;  ///< "3 genes and 1 TF".
  std::string initial_tf;       ///< Selected until the reader selects a name.
  double significance_level = 0;

  std::string sample_noun;
  Index sample_count = 0;           ///< Including those that are not drawn.
  std::vector<Grouping> groupings;  ///< Over the drawn samples.
  HeatmapData heatmap;
  std::string activity_note;
  Names dot_plot_tfs;

  std::optional<EdgeCounts> edge_counts;
  std::vector<EvidenceColumn> evidence_columns;
  std::vector<Index> stability_histogram;
  std::string variance_note;
};

/// The command of `result` must have a report.
[[nodiscard]] ReportData build_report_data(const Result& result);

/// Returns the full record of `result` without the entries that differ between equal runs, and with
/// each input path reduced to its file name.
[[nodiscard]] Record make_shareable_record(const Result& result);

// The steps of `build_report_data`, in order.

/// Adds the tables of `result`, truncated, and the counts of dropped input.
void add_report_tables(const Result& result, ReportData& data);

/// Adds the activities and mRNA of the drawn samples, their group means, and the heat map's views.
void add_sample_data(const Result& result, ReportData& data);

/// Adds the edge counts, the evidence columns and derived columns of the table "regulators".
void add_network_data(const Result& result, ReportData& data);

/// Adds the tables "conditions", "dot_plot", "trend_curves" and "sample_trend" for `compare`.
void add_comparison_data(const Result& result, ReportData& data);

/// Adds the table "predicted_genes": the largest predicted changes of each perturbation.
void add_prediction_data(const Result& result, ReportData& data);

/// Adds the column `is_significant` to each table that has adjusted p-values.
void mark_significant_rows(ReportData& data);

/// Adds the table "groups" and the matrix "group_targets" for a run with `by`.
void add_group_index(const Result& result, ReportData& data);

}  // namespace regwire::reporting
