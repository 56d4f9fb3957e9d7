#include "commands/common/fit.hpp"

#include <map>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "core/tasks.hpp"
#include "preprocess/setting_names.hpp"
#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"
#include "run/serialization.hpp"

namespace regwire {
namespace {

/// The TFs' own mRNA in evenly spaced samples, for comparison with their activities.
LabelledMatrix select_tf_expression(const Dataset& data) {
  constexpr Index max_sample_count = 500;
  LabelledMatrix mrna{.index_name = "tf", .rows = {}, .columns = {}, .values = {}};
  std::vector<int> genes;
  for (Index tf = 0; tf < std::ssize(data.tfs); ++tf) {
    if (data.tf_rows[tf] < 0) continue;
    genes.push_back(data.tf_rows[tf]);
    mrna.rows.push_back(data.tfs[tf]);
  }
  const std::vector<int> samples = make_spaced_indices(std::ssize(data.samples), max_sample_count);
  mrna.columns = select_elements(data.samples, samples);
  mrna.values = data.expression.get_block(genes, samples);
  return mrna;
}

void fit_dataset(const Dataset& data, Result& result, const FitFunction& fit) {
  result.add_dropped({});
  result.record.set("sizes/genes", std::ssize(data.genes));
  result.record.set("sizes/samples", std::ssize(data.samples));
  result.record.set("sizes/tfs", std::ssize(data.tfs));
  result.record.set("sizes/prior_edges", data.pattern.nonZeros());
  if (!data.priors.empty()) result.matrices["tf_expression"] = select_tf_expression(data);
  if (!data.sample_annotations.columns.empty()) {
    Table& samples = result.tables["samples"].add("sample", data.samples);
    for (const Column& column : data.sample_annotations.columns) {
      if (column.name != "sample") samples.add(column.name, column.values);
    }
  }
  fit(data, result);
}

std::map<std::string, std::vector<int>> group_samples(const Dataset& data, const std::string& by,
                                                      Result& result) {
  if (data.sample_annotations.columns.empty()) {
    throw UsageError(fmt::format(
        "`by` {0} requires sample metadata; set `groups` to a table with a column '{0}'", by));
  }
  const Column& column = data.sample_annotations.at(by);
  std::map<std::string, std::vector<int>> groups;
  std::vector<DroppedItem> dropped;
  for (int sample = 0; sample < column.size(); ++sample) {
    if (const std::string label = column.text(sample); label.empty() || label == "NA") {
      dropped.push_back({"sample", data.samples[sample], "", fmt::format("has no {}", by)});
    } else {
      groups[label].push_back(sample);
    }
  }
  result.add_dropped(dropped);
  if (groups.empty()) throw InputError(fmt::format("no sample has a value in the column '{}'", by));
  return groups;
}

/// If a prior is the `edges.tsv` of `regwire prior`, copies its motifs for the report.
void copy_prior_motifs(const std::vector<TableInput>& priors, Result& result,
                       const RunContext& run) {
  for (const TableInput& prior : priors) {
    const std::filesystem::path path = prior.path;
    if (prior.data || path.filename() != "edges.tsv") continue;
    if (auto motifs = find_run_table(path.parent_path(), "motifs", run))
      result.tables["motifs"] = std::move(*motifs);
  }
}

/// A cluster worker or a resumed run may have read the same inputs from other paths.
void restore_input_paths(const Result& shared, Result& group_result) {
  std::ranges::copy(shared.notes, group_result.notes.begin());
  std::ranges::copy(shared.warnings, group_result.warnings.begin());
  for (const auto& [key, value] : shared.record.entries()) {
    if (key.starts_with("inputs/")) group_result.record.set(key, value);
  }
}

}  // namespace

void describe_fit_inputs(InputOptions& input, RegulatorSource regulators, OptionList& options) {
  describe_inputs(input, regulators, options);
  options.add("by", input.by, "A column of the table of samples: one run for each of its groups");
}

void record_preprocessing(const PreprocessedData& preprocessed, Result& result) {
  const auto& [data, settings, diagnostics] = preprocessed;
  result.add_diagnostics(diagnostics);
  result.record.set("settings/orientation", orientation_names.get_name(settings.orientation));
  result.record.set("settings/transform", transform_names.get_name(settings.transform));
  result.record.set("settings/data_type", data_type_names.get_name(data.data_type));
  if (!data.priors.empty()) result.record.set("settings/min_targets", data.min_targets);
  if (data.data_type == DataType::single_cell) result.record.set("single_cells", true);
}

void record_reduction(const std::optional<Reduction>& reduction, const Dataset& data,
                      Result& result) {
  if (!reduction) return;
  result.record.set("settings/components", reduction->component_count);
  result.record.set("reduction/variance_kept", reduction->variance_fraction);
  result.notes.push_back(fmt::format(
      "the {} samples are reduced to {} components, which hold {:.0f}% of the genes' variance",
      data.samples.size(), reduction->component_count, 100 * reduction->variance_fraction));
}

Result preprocess_and_fit(InputOptions input, const RunContext& run, const FitFunction& fit) {
  Result result;
  const std::string by = input.by;
  copy_prior_motifs(input.prior, result, run);
  PreprocessedData preprocessed = preprocess(std::move(input), run);
  record_preprocessing(preprocessed, result);
  // Later commands repeat the preprocessing from these tables, even if the input files have moved.
  for (const auto& [option, table] : preprocessed.settings.side_inputs)
    result.tables["input_" + option] = table;
  preprocessed.diagnostics = {};
  const Dataset& data = preprocessed.dataset;
  if (by.empty()) {
    fit_dataset(data, result, fit);
    return result;
  }

  const auto groups = group_samples(data, by, result);
  const Result shared = result;
  auto serialized =
      compute_tasks_sequentially(run, "Fitting groups", std::ssize(groups), [&](Index group) {
        const auto& [label, samples] = *std::next(groups.begin(), group);
        Result group_result = shared;
        group_result.group = label;
        try {
          Diagnostics diagnostics;
          const Dataset subset = select_samples(data, samples, diagnostics, run);
          group_result.add_diagnostics(diagnostics);
          fit_dataset(subset, group_result, fit);
        } catch (const InputError& error) {
          throw InputError(fmt::format("in the group {} = {}: {}", by, label, error.what()));
        }
        return serialize(group_result);
      });
  for (const auto& [label, samples] : groups) {
    const std::string bytes = std::move(serialized[result.groups.size()]);
    Result& group_result = result.groups.emplace_back(deserialize_result(bytes));
    restore_input_paths(shared, group_result);
    for (std::size_t index = shared.warnings.size(); index < group_result.warnings.size();
         ++index) {
      result.warnings.push_back(
          fmt::format("{} = {}: {}", by, label, group_result.warnings[index]));
    }
    result.summary += fmt::format("{}{} = {} ({} samples): {}", result.summary.empty() ? "" : "\n",
                                  by, label, samples.size(), group_result.summary);
  }
  return result;
}

}  // namespace regwire
