#include "commands/explain/command.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "commands/common/input_options.hpp"
#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "commands/explain/contributions.hpp"
#include "commands/explain/sample_contrast.hpp"
#include "io/write_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// One row for each of `contributions`, and a last row for the remainder of `total`.
Table make_contribution_table(const std::vector<Contribution>& contributions, const Names& genes,
                              double total) {
  constexpr float missing = std::numeric_limits<float>::quiet_NaN();
  Names targets;
  std::vector<float> values;
  std::vector<float> fractions;
  std::vector<float> coefficients;
  std::vector<float> changes;
  const auto add_row = [&](const std::string& name, double value, double coefficient,
                           double change) {
    targets.push_back(name);
    values.push_back(value);
    fractions.push_back(total != 0 ? value / total : missing);
    coefficients.push_back(coefficient);
    changes.push_back(change);
  };
  double remainder = total;
  for (const auto& [gene, coefficient, change, value] : contributions) {
    add_row(genes[gene], value, coefficient, change);
    remainder -= value;
  }
  add_row("(other genes)", remainder, missing, missing);
  Table table;
  table.add("target", targets)
      .add("contribution", std::move(values))
      .add("share", std::move(fractions))
      .add("coefficient", std::move(coefficients))
      .add("expression_change", std::move(changes));
  return table;
}

std::string summarise_contributions(const std::vector<Contribution>& contributions,
                                    const Names& genes, const std::string& subject, double total) {
  Names drivers;
  for (const Contribution& contribution : contributions) {
    if (contribution.value * total > 0) drivers.push_back(genes[contribution.gene]);
  }
  std::string summary = fmt::format("The activity of {} is {:.3g}.", subject, total);
  if (!drivers.empty()) summary += fmt::format(" It is driven by {}.", format_name_list(drivers));
  return summary;
}

/// Whether `request` contrasts groups.
/// @throws UsageError if it combines the options for samples and for groups
bool is_group_contrast(const ExplainRequest& request) {
  const bool has_group_options =
      !request.column.empty() || !request.group.empty() || !request.reference.empty();
  if (request.sample.empty()) {
    if (!request.against.empty()) throw UsageError("`against` requires `sample`");
    return has_group_options || request.input.groups.is_set();
  }
  if (has_group_options) {
    throw UsageError("`sample` cannot be combined with `column`, `group` or `reference`");
  }
  return false;
}

Result explain_activity(ExplainRequest& request, const RunContext& run) {
  const bool contrasts_groups = is_group_contrast(request);
  const LoadedRun loaded = load_run_with_expression(request.run, std::move(request.input), run);
  const int tf = find_tfs({request.tf}, loaded.tfs(), "tf").front();
  Diagnostics diagnostics;
  const SampleContrast contrast = [&] {
    if (contrasts_groups) return make_group_contrast(request, loaded, diagnostics);
    if (request.sample.empty()) return make_deviation_contrast(loaded, tf);
    return make_named_sample_contrast(request, loaded);
  }();
  if (!loaded.model.coefficients) {
    diagnostics.notes.emplace_back(
        "the run stores no coefficients, so the contributions are estimated from its strengths");
  }
  const double total = contrast.weights.dot(get_sample_activities(loaded, tf));
  std::vector<Contribution> contributions =
      compute_contributions(loaded, tf, contrast.weights, run);
  std::ranges::stable_sort(contributions, std::greater(), [](const Contribution& contribution) {
    return std::abs(contribution.value);
  });

  Result result;
  record_loaded_run(loaded, result);
  result.add_diagnostics(diagnostics);
  if (contrasts_groups) {
    result.record.set("settings/column", contrast.column);
    result.record.set("settings/reference", contrast.reference);
  }
  const Names& genes = loaded.data().genes;
  result.summary = summarise_contributions(
      contributions, genes, fmt::format("{} {}", loaded.tfs()[tf], contrast.label), total);
  result.record.set("activity", total);
  if (request.top && *request.top < std::ssize(contributions)) contributions.resize(*request.top);
  result.tables["targets"] = make_contribution_table(contributions, genes, total);
  result.files["targets.tsv"] = to_text(result.tables["targets"], run);
  return result;
}

}  // namespace

void describe_options(ExplainRequest& request, OptionList& options) {
  options.add("run", request.run, "The directory of a run with activities").set_positional();
  options.add("tf", request.tf, "The TF to explain").set_required();
  options.add("sample", request.sample, "The sample to explain, or several to average");
  options.add("against", request.against, "Samples whose mean activity is subtracted");
  options.add("column", request.column, "The column of the table of samples that holds the groups");
  options.add("group", request.group, "The group to explain, instead of samples");
  options.add("reference", request.reference,
              "The group to subtract; by default the control, or the first by name");
  options.add("top", request.top, "The maximum number of targets to list").set_min(1);
  describe_inputs(request.input, RegulatorSource::none, options);
}

Result explain(ExplainRequest request, const RunContext& run) {
  return run_request("explain", request, run, explain_activity);
}

Command make_explain_command() {
  return make_command(
      {.name = "explain",
       .purpose = "Which targets drive a TF's activity in a sample or a contrast",
       .example = "regwire explain run -e expression.tsv --tf MYC --sample tumour_1",
       .output = OutputKind::single_file},
      &explain);
}

}  // namespace regwire
