#include "commands/compare/tables.hpp"

#include <cstdint>
#include <initializer_list>

#include "commands/compare/test_rows.hpp"
#include "core/indices.hpp"

namespace regwire {
namespace {

const EnumNames<TrendDirection> trend_direction_names{
    {TrendDirection::up, "up"},
    {TrendDirection::down, "down"},
    {TrendDirection::transient_up, "transient-up"},
    {TrendDirection::transient_down, "transient-down"}};

/// Simes's p-value, for each stratum and TF, that the TF differs in any contrast.
std::vector<double> compute_any_p_values(const ComparisonTests& tests, Index tf_count) {
  std::vector<double> any_p_values;
  for (const StratumTests& stratum : tests.strata) {
    for (Index tf = 0; tf < tf_count; ++tf) {
      std::vector<double> p_values;
      for (const auto& contrast : stratum.tfs) p_values.push_back(contrast[tf].evidence.p_value);
      double& minimum = any_p_values.emplace_back(undetermined);
      for (const double adjusted : adjust_p_values(p_values))
        minimum = std::fmin(minimum, adjusted);
    }
  }
  return any_p_values;
}

/// A text column whose levels are distinct, although `column.levels` may repeat.
TextColumn merge_levels(const TextColumn& column) {
  TextColumn merged = TextColumn::from_strings(column.levels);
  merged.codes = select_elements(merged.codes, column.codes);
  return merged;
}

class TableMaker {
 public:
  TableMaker(const LoadedRun& loaded, const ComparisonConfig& config, const ComparisonTests& tests)
      : loaded_(loaded), config_(config), tests_(tests) {
    for (const StratumTests& stratum : tests.strata) {
      stratum_names_.push_back(stratum.name);
      contrasts_.append_range(stratum.contrasts);
    }
  }

  [[nodiscard]] Table make_tf_differences() const {
    auto rows =
        collect_rows(&StratumTests::tfs, [](const auto& test) { return test.evidence.p_value; });
    rows.sort_by_p_value();
    Table table;
    add_tf_column(rows, table);
    add_difference_columns(rows, &TfDifference::activity, table);
    table.add("standardised_effect", rows.gather_field(&TfDifference::standardised_effect));
    if (std::ranges::any_of(tests_.strata, [](const auto& stratum) {
          return stratum.replicates.groups.size() > 2;
        })) {
      const Index tf_count = std::ssize(loaded_.tfs());
      const auto indices =
          rows.gather_rows<int>([&](const auto& row) { return row.stratum * tf_count + row.item; });
      const std::vector<double> p_values = compute_any_p_values(tests_, tf_count);
      table.add("any_p_value", select_elements(p_values, indices))
          .add("any_adjusted_p_value", select_elements(adjust_p_values(p_values), indices));
    }
    add_evidence_columns(rows, table);
    hide_replicate_columns({"low", "high", "replicate_p_value"}, table);
    add_stratum_column(rows, table);
    return table;
  }

  [[nodiscard]] Table make_edge_differences() const {
    auto rows =
        collect_rows(&StratumTests::edges, [](const auto& test) { return test.strength.p_value; });
    rows.sort_by_p_value();
    Table table;
    table
        .add("source",
             rows.gather_names(loaded_.tfs(),
                               [&](const auto& row) { return tests_.edges[row.item].tf; }))
        .add("target", rows.gather_names(loaded_.data().genes, [&](const auto& row) {
          return tests_.edges[row.item].gene;
        }));
    add_difference_columns(rows, &EdgeDifference::strength, table);
    table.add("reference_strength", rows.gather_field(&EdgeDifference::reference_strength))
        .add("group_strength", rows.gather_rows<float>([](const auto& row) {
          return row.test->reference_strength + row.test->strength.effect;
        }));
    hide_replicate_columns({"low", "high", "p_value", "adjusted_p_value"}, table);
    add_stratum_column(rows, table);
    return table;
  }

  [[nodiscard]] Table make_markers() const {
    auto rows =
        collect_rows(&StratumTests::tfs, [](const auto& test) { return test.marker.p_value; });
    std::erase_if(rows.rows, [](const auto& row) { return std::isnan(row.test->marker.score); });
    std::ranges::stable_sort(rows.rows, {}, [](const auto& row) {
      return std::pair(row.contrast, -row.test->marker.score);
    });
    Names groups;
    for (const StratumTests& stratum : tests_.strata)
      groups.append_range(stratum.replicates.groups);
    std::vector<int> row_counts(groups.size());
    Table table;
    table.add("group", merge_levels(rows.gather_names(groups, &TestRow<TfDifference>::contrast)));
    add_tf_column(rows, table);
    table
        .add("rank", rows.gather_rows<std::int64_t>(
                         [&](const auto& row) { return ++row_counts[row.contrast]; }))
        .add("score", rows.gather_field(&TfDifference::marker, &MarkerEvidence::score))
        .add("target_score", rows.gather_field(&TfDifference::evidence, &TfEvidence::target_score))
        .add("mrna_score", rows.gather_field(&TfDifference::marker, &MarkerEvidence::mrna_score))
        .add("effect", rows.gather_field(&TfDifference::activity, &Difference::effect))
        .add("mrna_effect", rows.gather_field(&TfDifference::evidence, &TfEvidence::mrna_effect))
        .add("target_count",
             rows.gather_field<std::int64_t>(&TfDifference::evidence, &TfEvidence::target_count));
    rows.add_p_values(table);
    add_stratum_column(rows, table);
    return table;
  }

  [[nodiscard]] Table make_tf_trends() const {
    TestRows<TfTrend> rows;
    for (int stratum = 0; stratum < std::ssize(tests_.strata); ++stratum) {
      rows.append_tests(tests_.strata[stratum].trends.tfs, stratum, stratum,
                        [](const TfTrend& trend) { return trend.evidence.p_value; });
    }
    rows.sort_by_p_value();
    Table table;
    add_tf_column(rows, table);
    table
        .add("direction", rows.gather_rows<std::string>([](const auto& row) {
          return trend_direction_names.get_name(row.test->direction);
        }))
        .add("peak", rows.gather_field<double>(&TfTrend::peak))
        .add("effect", rows.gather_field(&TfTrend::effect));
    rows.add_p_values(table);
    add_evidence_columns(rows, table);
    hide_replicate_columns({"replicate_p_value"}, table);
    add_stratum_column(rows, table);
    return table;
  }

  [[nodiscard]] Table make_trend_curves() const {
    TextColumn tfs{loaded_.tfs(), {}};
    TextColumn strata{stratum_names_, {}};
    std::vector<double> values;
    std::vector<float> activities;
    for (int stratum = 0; stratum < std::ssize(tests_.strata); ++stratum) {
      const TrendTests& trends = tests_.strata[stratum].trends;
      for (int tf = 0; tf < trends.curves.rows(); ++tf) {
        values.append_range(trends.grid);
        for (const double activity : trends.curves.row(tf))
          activities.push_back(static_cast<float>(activity));
        tfs.codes.resize(values.size(), tf);
      }
      strata.codes.resize(values.size(), stratum);
    }
    Table table;
    table.add("tf", std::move(tfs))
        .add("value", std::move(values))
        .add("activity", std::move(activities));
    if (config_.by != nullptr) table.add("stratum", std::move(strata));
    return table;
  }

 private:
  template <typename Test, typename Getter>
  [[nodiscard]] TestRows<Test> collect_rows(std::vector<std::vector<Test>> StratumTests::* member,
                                            Getter get_p_value) const {
    TestRows<Test> rows;
    int contrast = 0;
    for (int stratum = 0; stratum < std::ssize(tests_.strata); ++stratum) {
      for (const std::vector<Test>& tests : tests_.strata[stratum].*member) {
        rows.append_tests(tests, stratum, contrast++, get_p_value);
      }
    }
    return rows;
  }

  template <typename Test>
  void add_tf_column(const TestRows<Test>& rows, Table& table) const {
    table.add("tf", rows.gather_names(loaded_.tfs(), &TestRow<Test>::item));
  }

  template <typename Test>
  void add_stratum_column(const TestRows<Test>& rows, Table& table) const {
    if (config_.by == nullptr) return;
    table.add("stratum", rows.gather_names(stratum_names_, &TestRow<Test>::stratum));
  }

  template <typename Test>
  void add_difference_columns(const TestRows<Test>& rows, Difference Test::* member,
                              Table& table) const {
    table.add("contrast", merge_levels(rows.gather_names(contrasts_, &TestRow<Test>::contrast)))
        .add("effect", rows.gather_field(member, &Difference::effect))
        .add("low", rows.gather_field(member, &Difference::low))
        .add("high", rows.gather_field(member, &Difference::high));
    rows.add_p_values(table);
  }

  template <typename Test>
  static void add_evidence_columns(const TestRows<Test>& rows, Table& table) {
    constexpr auto evidence = &Test::evidence;
    table
        .add("target_count",
             rows.template gather_field<std::int64_t>(evidence, &TfEvidence::target_count))
        .add("mrna_effect", rows.gather_field(evidence, &TfEvidence::mrna_effect))
        .add("target_score", rows.gather_field(evidence, &TfEvidence::target_score))
        .add("competitive_p_value",
             rows.template gather_field<double>(evidence, &TfEvidence::competitive_p_value))
        .add("replicate_p_value",
             rows.template gather_field<double>(evidence, &TfEvidence::replicate_p_value));
  }

  /// Sets the columns `names` to NaN if they would treat cells as replicates.
  void hide_replicate_columns(std::initializer_list<std::string_view> names, Table& table) const {
    if (config_.has_replicates) return;
    for (Column& column : table.columns) {
      if (std::ranges::contains(names, column.name)) {
        column.values = std::vector<double>(column.size(), undetermined);
      }
    }
  }

  const LoadedRun& loaded_;
  const ComparisonConfig& config_;
  const ComparisonTests& tests_;
  Names stratum_names_;
  Names contrasts_;
};

/// The compared samples with their annotations and activities, for the figures.
void add_compared_samples(const LoadedRun& loaded, const ComparisonTests& tests, Result& result) {
  std::vector<int> samples;
  for (const StratumTests& stratum : tests.strata) {
    for (const auto& members : stratum.replicates.members) samples.append_range(members);
  }
  std::ranges::sort(samples);
  const Names names = select_elements(loaded.data().samples, samples);
  Table& table = result.tables["samples"].add("sample", names);
  Table annotations = loaded.data().sample_annotations.select_rows(samples);
  for (Column& column : annotations.columns) {
    if (column.name != "sample") table.add(column.name, std::move(column.values));
  }
  const std::vector<int> columns = select_elements(loaded.activity_columns, samples);
  result.matrices["activities"] = {"tf", loaded.tfs(), names,
                                   loaded.activities->values(Eigen::indexing::all, columns)};
}

}  // namespace

void add_comparison_tables(const LoadedRun& loaded, const ComparisonConfig& config,
                           const ComparisonTests& tests, Result& result) {
  const TableMaker maker(loaded, config, tests);
  switch (config.kind) {
    case ComparisonKind::reference:
      result.tables["tf_differences"] = maker.make_tf_differences();
      result.tables["edge_differences"] = maker.make_edge_differences();
      break;
    case ComparisonKind::rest:
      result.tables["tf_differences"] = maker.make_tf_differences();
      result.tables["markers"] = maker.make_markers();
      break;
    case ComparisonKind::trend:
      result.tables["tf_trends"] = maker.make_tf_trends();
      result.tables["trend_curves"] = maker.make_trend_curves();
      break;
  }
  add_compared_samples(loaded, tests, result);
}

}  // namespace regwire
