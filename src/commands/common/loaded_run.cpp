#include "commands/common/loaded_run.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/activity_tables.hpp"
#include "commands/common/fit.hpp"
#include "commands/common/stored_inputs.hpp"
#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"

namespace regwire {
namespace {

std::vector<double> parse_stored_numbers(const Table& table, const char* column) {
  auto numbers = parse_numbers(table.at(column));
  if (!numbers) throw InputError(fmt::format("the run's column '{}' is not numeric", column));
  return std::move(*numbers);
}

/// Reads the columns `source`, `target` and `value_column`.
/// @param unmatched if not null, receives the edges whose TF or target `loaded` does not have
std::vector<StoredEdge> parse_stored_edges(const Table& table, const char* value_column,
                                           const LoadedRun& loaded,
                                           std::vector<DroppedItem>* unmatched = nullptr) {
  const std::vector<double> values = parse_stored_numbers(table, value_column);
  const Column& sources = table.at("source");
  const Column& targets = table.at("target");
  const NameIndex tf_index(loaded.tfs());
  const NameIndex gene_index(loaded.data().genes);
  std::vector<StoredEdge> edges;
  for (Index row = 0; row < table.rows(); ++row) {
    const int tf = tf_index.find(sources.text(row));
    const int gene = gene_index.find(targets.text(row));
    if (tf >= 0 && gene >= 0) {
      edges.push_back({tf, gene, static_cast<float>(values[row])});
    } else if (unmatched != nullptr) {
      unmatched->push_back(
          {"edge", sources.text(row), targets.text(row),
           tf < 0 ? "its TF has no activity" : "its target is not in the expression"});
    }
  }
  return edges;
}

VectorD parse_sample_scales(const Result& stored, const LoadedRun& loaded) {
  VectorD scales = VectorD::Ones(std::ssize(loaded.activity_columns));
  if (!stored.tables.contains("activity_scales")) return scales;
  const auto stored_scales = parse_stored_numbers(stored.tables.at("activity_scales"), "scale");
  if (stored_scales.size() != loaded.activities->columns.size()) {
    throw InputError(fmt::format("the run has {} rows of activity_scales for {} samples",
                                 stored_scales.size(), loaded.activities->columns.size()));
  }
  for (Index sample = 0; sample < scales.size(); ++sample) {
    const int column = loaded.activity_columns[sample];
    if (column >= 0) scales[sample] = stored_scales[column];
  }
  return scales;
}

StoredActivityModel parse_activity_model(const Result& stored, const LoadedRun& loaded) {
  StoredActivityModel model;
  if (stored.tables.contains("activity_weights")) {
    const Table& weights = stored.tables.at("activity_weights");
    model.coefficients = parse_stored_edges(weights, "coefficient", loaded);
    if (weights.find("size_coefficient") != nullptr) {
      model.size_coefficients = parse_stored_edges(weights, "size_coefficient", loaded);
    }
  }
  model.sample_scales = parse_sample_scales(stored, loaded);
  model.baseline = read_stored_baseline(stored);
  model.size_model = read_stored_size_model(stored);
  model.is_screen = is_screen_run(stored);
  model.is_relative_to_sample = stored.record.text("activity/relative_to") == "sample";
  return model;
}

/// The targets of the run's network and of its prior, which identify the expression's gene axis.
Names list_stored_targets(const Result& stored) {
  Names targets;
  for (const char* name : {"edges", "removed", "prior_edges"}) {
    if (!stored.tables.contains(name)) continue;
    const Column& column = stored.tables.at(name).at("target");
    for (Index row = 0; row < column.size(); ++row) targets.push_back(column.text(row));
  }
  return sort_unique_names(std::move(targets));
}

std::vector<int> match_activity_columns(const Names& run_samples, const Names& samples) {
  const NameIndex column_index(run_samples);
  std::vector<int> columns;
  for (const std::string& name : samples) columns.push_back(column_index.find(name));
  if (std::ranges::max(columns) < 0) {
    throw InputError(fmt::format(
        "the run's samples ({}) and those of `expression` ({}) have no name in common; set "
        "`expression` to the data that the run was computed from",
        format_examples(run_samples), format_examples(samples)));
  }
  return columns;
}

/// Adds the columns of the run's table of samples to the annotations of `data`, replacing those of
/// the same name.
void restore_annotations(const Table& stored_samples, Dataset& data) {
  const Column& names = stored_samples.at("sample");
  Names stored_names;
  for (Index row = 0; row < names.size(); ++row) stored_names.push_back(names.text(row));
  const NameIndex row_index(stored_names);
  for (const Column& column : stored_samples.columns) {
    if (&column == &names) continue;
    Names values;
    for (const std::string& sample : data.samples) {
      const int row = row_index.find(sample);
      values.push_back(row < 0 ? "" : column.text(row));
    }
    std::erase_if(data.sample_annotations.columns,
                  [&](const Column& existing) { return existing.name == column.name; });
    data.sample_annotations.add(column.name, values);
  }
}

}  // namespace

LoadedRun load_run_with_expression(const ResultInput& source, InputOptions input,
                                   const RunContext& run) {
  const std::shared_ptr<const Result> stored = load_run(source, run);
  if (!stored->matrices.contains("activities") || !stored->tables.contains("edges")) {
    throw InputError(fmt::format(
        "{} has no activities; expected a run of infer, activity or netrex that was computed "
        "without `by`, so that all samples are on one scale",
        source.path));
  }
  const bool has_new_groups = input.groups.is_set();
  const StoredInputs stored_inputs(*stored, source.path);

  LoadedRun loaded;
  loaded.stored = stored;
  loaded.activities = {stored, &stored->matrices.at("activities")};
  loaded.inherited_settings = stored_inputs.apply_settings(input);
  loaded.preprocessed = preprocess(std::move(input), run, list_stored_targets(*stored));
  loaded.activity_columns =
      match_activity_columns(loaded.activities->columns, loaded.data().samples);
  stored_inputs.verify_dataset(loaded.preprocessed);
  if (!has_new_groups && stored->tables.contains("samples")) {
    restore_annotations(stored->tables.at("samples"), loaded.preprocessed.dataset);
  }
  loaded.edges =
      parse_stored_edges(stored->tables.at("edges"), "weight", loaded, &loaded.unmatched_edges);
  if (stored->tables.contains("prior_edges")) {
    loaded.prior_edges = parse_stored_edges(stored->tables.at("prior_edges"), "weight", loaded);
  }
  loaded.model = parse_activity_model(*stored, loaded);
  return loaded;
}

void record_loaded_run(const LoadedRun& loaded, Result& result) {
  Names options;
  for (const auto& [key, value] : loaded.inherited_settings.entries()) {
    result.record.set(key, value);
    options.push_back(fmt::format("`{}`", key.substr(key.find('/') + 1)));
  }
  if (!options.empty())
    result.notes.push_back(fmt::format("taken from the run: {}", fmt::join(options, ", ")));
  record_preprocessing(loaded.preprocessed, result);
}

}  // namespace regwire
