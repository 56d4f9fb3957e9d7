#include "commands/compare/command.hpp"

#include "commands/common/input_options.hpp"
#include "commands/compare/summary.hpp"
#include "commands/compare/tables.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

void record_config(const ComparisonConfig& config, Record& record) {
  const std::string& kind = comparison_kind_names.get_name(config.kind);
  if (config.kind == ComparisonKind::trend) {
    record.set("settings/trend", config.variable->name);
  } else {
    record.set("settings/column", config.variable->name);
    record.set("settings/reference", config.kind == ComparisonKind::rest ? kind : config.reference);
  }
  if (config.by != nullptr) record.set("settings/by", config.by->name);
  record.set("comparison/kind", kind);
  record.set("comparison/has_replicates", config.has_replicates);
  record.set("significance_level", significance_level);
}

Result compare_samples(CompareRequest& request, const RunContext& run) {
  validate_comparison(request.comparison);
  const int min_cells = request.input.cells.min_cells;
  const LoadedRun loaded = load_run_with_expression(request.run, std::move(request.input), run);
  Diagnostics diagnostics;
  const ComparisonConfig config =
      resolve_comparison(loaded, request.comparison, min_cells, diagnostics);
  const ComparisonTests tests = test_strata(loaded, config, diagnostics, run);

  Result result;
  record_loaded_run(loaded, result);
  result.add_dropped({});
  result.add_diagnostics(diagnostics);
  record_config(config, result.record);
  add_comparison_tables(loaded, config, tests, result);
  add_comparison_summary(config, tests, result);
  return result;
}

}  // namespace

void describe_options(CompareRequest& request, OptionList& options) {
  options.add("run", request.run, "The directory of a run with activities").set_positional();
  describe_inputs(request.input, RegulatorSource::none, options);
  ComparisonOptions& comparison = request.comparison;
  options.begin_section("Comparison");
  options.add("column", comparison.column,
              "The column of the table of samples that holds the groups");
  options.add("reference", comparison.reference,
              "The group to compare the others with, or rest for the markers of each group; by "
              "default the control, or the first by name");
  options.add("covariates", comparison.covariates, "Columns to adjust for");
  options.add("pair", comparison.pair, "A column that pairs samples across groups");
  options.add("donor", comparison.donor,
              "A column of donors, which then are the replicates instead of samples or cells");
  options.add("by", comparison.by,
              "A column, such as cell type: compare within each of its values");
  options.add("trend", comparison.trend,
              "A numeric column, such as time, dose or pseudotime: test for change along it");
  options
      .add("min_targets", comparison.tests.min_targets,
           "TFs with fewer usable targets get no p-value")
      .set_min(1);
}

Result compare(CompareRequest request, const RunContext& run) {
  return run_request("compare", request, run, compare_samples);
}

Command make_compare_command() {
  return make_command(
      {.name = "compare",
       .purpose = "Which TFs and edges differ between groups, or change along a trend",
       .example = "regwire compare run -e expression.tsv --groups samples.tsv",
       .output = OutputKind::inside_run,
       .main_files = {"tf_differences.tsv", "edge_differences.tsv", "markers.tsv",
                      "tf_trends.tsv"}},
      &compare);
}

}  // namespace regwire
