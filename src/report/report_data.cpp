#include "report/report_data.hpp"

#include <array>
#include <cmath>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include "report/result_access.hpp"

namespace regwire::reporting {
namespace {

std::string make_report_title(const Result& result, std::string_view subject) {
  const std::string column = get_text_setting(result, "by");
  if (!result.groups.empty()) return fmt::format("{} by {}", subject, column);
  if (!result.group.empty()) return fmt::format("{}: {} = {}", subject, column, result.group);
  return std::string(subject);
}

std::vector<ReportMetric> collect_metrics(const Result& result, const ReportData& data) {
  const Record& record = result.record;
  std::vector<ReportMetric> metrics;
  const auto add_metric = [&](std::string label, double value, const char* format = "count") {
    if (std::isfinite(value)) metrics.push_back({std::move(label), value, format});
  };
  const LabelledMatrix* activities = find_matrix(result, "activities");
  add_metric(data.sample_noun + "s",
             activities ? static_cast<double>(data.sample_count) : record.number("sizes/samples"));
  add_metric("genes", record.number("sizes/genes"));
  add_metric("TFs", activities && record.find("sizes/tfs") == nullptr
                        ? static_cast<double>(activities->values.rows())
                        : record.number("sizes/tfs"));
  if (const Table* edges = find_table(result, "edges")) {
    add_metric("edges", static_cast<double>(edges->rows()));
  }
  add_metric("TFs differ", record.number("significant/tfs"));
  add_metric("edges differ", record.number("significant/edges"));
  constexpr std::array<std::array<const char*, 2>, 6> scores{
      {{"aupr", "AUPR"},
       {"auroc", "AUROC"},
       {"prior_aupr", "AUPR of the prior"},
       {"novel_aupr", "AUPR outside the prior"},
       {"chance", "AUPR by chance"},
       {"score", "score"}}};
  for (const auto& [key, label] : scores) add_metric(label, record.number(key), "number");
  return metrics;
}

Table make_input_table(const Record& record) {
  constexpr std::string_view prefix = "inputs/";
  constexpr std::string_view suffix = "/path";
  Names options;
  Names files;
  Names checksums;
  for (const auto& [key, value] : record.entries()) {
    if (!key.starts_with(prefix) || !key.ends_with(suffix)) continue;
    const std::string input_key = key.substr(0, key.size() - suffix.size());
    options.push_back(boost::replace_all_copy(input_key.substr(prefix.size()), "/", " "));
    files.push_back(record.text(key));
    checksums.push_back(record.text(input_key + "/checksum"));
  }
  Table table;
  table.add("option", options).add("file", files).add("checksum", checksums);
  return table;
}

/// The first key TF, else the first TF. Empty if the page has no details of TFs.
std::string select_initial_tf(const ReportData& data) {
  std::string first_tf;
  if (data.matrices.contains("activities")) first_tf = data.matrices.at("activities").rows.front();
  for (const auto& [name, column] : {std::pair{"regulators", "tf"},
                                     {"edges", "source"},
                                     {"tf_trends", "tf"},
                                     {"tf_differences", "tf"}}) {
    const auto found = data.tables.find(name);
    if (found == data.tables.end() || found->second.rows() == 0) continue;
    first_tf = found->second.at(column).text(0);
  }
  const Names key_tfs = data.record.names("conclusions/tfs/tfs");
  return first_tf.empty() || key_tfs.empty() ? first_tf : key_tfs.front();
}

}  // namespace

ReportData build_report_data(const Result& result) {
  const CommandReport& report = *find_command_report(result.command);
  ReportData data{.record = make_shareable_record(result),
                  .title = make_report_title(result, report.title),
                  .leads_with_metrics = report.leads_with_metrics,
                  .significance_level = get_significance_level(result),
                  .sample_noun = std::string(get_sample_noun(result))};
  // A stored run keeps the text of the version that computed it.
  if (data.record.find("methods/text") == nullptr) write_interpretation(result, data.record);
  data.tables["inputs"] = make_input_table(data.record);
  add_report_tables(result, data);
  add_sample_data(result, data);
  add_network_data(result, data);
  add_comparison_data(result, data);
  add_prediction_data(result, data);
  mark_significant_rows(data);
  add_group_index(result, data);
  data.metrics = collect_metrics(result, data);
  data.initial_tf = select_initial_tf(data);
  return data;
}

}  // namespace regwire::reporting
