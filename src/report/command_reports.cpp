#include "report/command_reports.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "report/command_methods.hpp"
#include "report/conclusions.hpp"
#include "report/result_access.hpp"

namespace regwire::reporting {
namespace {

/// The commands that have a report.
constexpr std::array command_reports{
    CommandReport{"infer", "Regulatory network", write_infer_methods, true},
    CommandReport{"netrex", "Regulatory network", write_netrex_methods, true},
    CommandReport{"activity", "TF activities", write_activity_methods},
    CommandReport{"compare", "Comparison of TF activities", write_compare_methods},
    CommandReport{"perturb", "Predicted perturbations", write_perturb_methods},
    CommandReport{"prior", "Prior network", write_prior_methods},
    CommandReport{"priorboost", "PriorBoost assessment", write_priorboost_methods},
    CommandReport{.command = "evaluate",
                  .title = "Evaluation",
                  .write_methods = write_evaluate_methods,
                  .leads_with_metrics = true},
};

}  // namespace

const CommandReport* find_command_report(std::string_view command) {
  const auto found = std::ranges::find(command_reports, command, &CommandReport::command);
  return found == command_reports.end() ? nullptr : &*found;
}

void write_interpretation(const Result& result, Record& record) {
  MethodsParagraph paragraph;
  find_command_report(result.command)->write_methods(result, paragraph);
  for (const Conclusion& conclusion : get_conclusions(result)) {
    const std::string prefix = fmt::format("conclusions/{}/", conclusion.id);
    record.set(prefix + "severity", std::string(conclusion.is_warning ? "warning" : "info"));
    record.set(prefix + "title", conclusion.title);
    record.set(prefix + "text", conclusion.text);
    if (!conclusion.tfs.empty()) record.set(prefix + "tfs", conclusion.tfs);
  }
  record.set("methods/text", paragraph.text());
  record.set("methods/references", paragraph.get_references());
}

std::optional<EdgeCounts> count_edges(const Result& result) {
  const CommandReport* report = find_command_report(result.command);
  const Table* regulators = find_table(result, "regulators");
  if (report == nullptr || !report->revises_prior || regulators == nullptr) return std::nullopt;
  const auto sum_column = [&](std::string_view name) {
    const std::vector<double> values = get_numbers(*regulators, name);
    return static_cast<Index>(std::reduce(values.begin(), values.end()));
  };
  const Index kept = sum_column("kept");
  return EdgeCounts{kept, sum_column("added"), sum_column("prior_targets") - kept};
}

}  // namespace regwire::reporting
