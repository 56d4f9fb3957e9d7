#include "commands/perturb/inputs.hpp"

#include <algorithm>

#include <ranges>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/name_lookup.hpp"
#include "io/name_matching.hpp"
#include "preprocess/aliases.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

void validate_request(const PerturbRequest& request) {
  if (request.from.empty() != request.to.empty()) {
    throw UsageError("`from` and `to` must be set together");
  }
  if (request.knockout.empty() && request.overexpress.empty() && request.from.empty()) {
    throw UsageError("nothing to predict; set `knockout`, `overexpress`, or `from` and `to`");
  }
}

/// The probabilities of the run's listed edges and of the prior edges that it removed.
SparseMatrix collect_probabilities(const Result& stored, const LoadedRun& loaded) {
  const NameIndex tf_index(loaded.tfs());
  const NameIndex gene_index(loaded.data().genes);
  std::vector<Triplet> entries;
  const auto add_edges = [&](const Table& edges, bool are_listed) {
    const Column* column = edges.find("probability");
    if (column == nullptr && !are_listed) return;
    if (column == nullptr) column = edges.find("stability");
    const Column& sources = edges.at("source");
    const Column& targets = edges.at("target");
    for (Index row = 0; row < edges.rows(); ++row) {
      const int tf = tf_index.find(sources.text(row));
      const int gene = gene_index.find(targets.text(row));
      const double probability = column == nullptr ? 1 : column->number(row);
      if (tf >= 0 && gene >= 0 && probability > 0) entries.emplace_back(gene, tf, probability);
    }
  };
  add_edges(stored.tables.at("edges"), true);
  if (stored.tables.contains("removed")) add_edges(stored.tables.at("removed"), false);
  SparseMatrix probabilities(std::ssize(loaded.data().genes), std::ssize(loaded.tfs()));
  probabilities.setFromTriplets(entries.begin(), entries.end(),
                                [](float left, float right) { return std::max(left, right); });
  return probabilities;
}

/// A direction is known from a role, or if the run oriented the activity by more than convention.
std::vector<bool> flag_known_directions(const Result& stored, const Names& tfs,
                                        const std::vector<int>& tf_roles) {
  std::vector<bool> is_known(tf_roles.begin(), tf_roles.end());
  const auto regulators = stored.tables.find("regulators");
  if (regulators == stored.tables.end() || regulators->second.find("sign_from") == nullptr) {
    return is_known;
  }
  const Table& table = regulators->second;
  const NameIndex tf_index(tfs);
  for (Index row = 0; row < table.rows(); ++row) {
    const int tf = tf_index.find(table.at("tf").text(row));
    const std::string source = table.at("sign_from").text(row);
    if (tf >= 0 && !source.empty() && source != "most targets up") is_known[tf] = true;
  }
  return is_known;
}

void append_perturbations(const Names& entries, std::string_view option, PerturbationKind kind,
                          const Names& tfs, std::vector<NamedPerturbation>& perturbations) {
  std::set<std::string> names;
  const auto append = [&](const std::string& name, std::vector<int> indices) {
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
    if (names.insert(name).second) perturbations.push_back({{std::move(indices), kind}, name});
  };
  for (const std::string& entry : entries) {
    // A TF's own name may be "all" or contain a plus sign.
    if (const int tf = find_name_ignoring_case(tfs, entry); tf >= 0) {
      append(entry, {tf});
    } else if (entry == "all") {
      for (int index = 0; index < std::ssize(tfs); ++index) append(tfs[index], {index});
    } else {
      const auto members = entry | std::views::split('+') | std::ranges::to<Names>();
      append(entry, find_tfs(members.empty() ? Names{entry} : members, tfs, option));
    }
  }
}

std::vector<NamedPerturbation> parse_perturbation_options(const PerturbRequest& request,
                                                          const Names& tfs) {
  std::vector<NamedPerturbation> perturbations;
  append_perturbations(request.knockout, "knockout", PerturbationKind::knockout, tfs,
                       perturbations);
  append_perturbations(request.overexpress, "overexpress", PerturbationKind::overexpression, tfs,
                       perturbations);
  std::multiset<std::string> names;
  for (const NamedPerturbation& perturbation : perturbations) names.insert(perturbation.name);
  for (NamedPerturbation& perturbation : perturbations) {
    if (names.count(perturbation.name) == 1) continue;
    perturbation.name += ":" + perturbation_kind_names.get_name(perturbation.kind);
  }
  return perturbations;
}

/// The `candidates` that match `selector`, which is "VALUE" or "COLUMN=VALUE"; all if it is empty.
std::vector<int> select_annotated_samples(const std::vector<int>& candidates,
                                          const Table& annotations, std::string_view option,
                                          const std::string& selector) {
  if (selector.empty()) return candidates;
  std::vector<int> selected;
  Names matches;
  Names examples;
  for (const Column& column : annotations.columns) {
    const std::string prefix = column.name + "=";
    const std::string value =
        selector.starts_with(prefix) ? selector.substr(prefix.size()) : selector;
    std::vector<int> samples;
    Names values;
    for (const int sample : candidates) {
      values.push_back(column.text(sample));
      if (values.back() == value) samples.push_back(sample);
    }
    examples.push_back(
        fmt::format("{} ({})", column.name, format_examples(sort_unique_names(values))));
    if (samples.empty()) continue;
    matches.push_back(prefix + value);
    selected = std::move(samples);
  }
  if (matches.size() == 1) return selected;
  if (annotations.columns.empty()) {
    throw UsageError(
        fmt::format("`{}` ('{}') requires sample metadata; set `groups`", option, selector));
  }
  if (matches.empty()) {
    throw UsageError(fmt::format("`{}` ('{}') matches no sample; the metadata columns are {}",
                                 option, selector, fmt::join(examples, "; ")));
  }
  throw UsageError(fmt::format("`{}` ('{}') is ambiguous; expected one of: {}", option, selector,
                               fmt::join(matches, ", ")));
}

void select_request_samples(const PerturbRequest& request, PerturbInputs& inputs) {
  const std::vector<int>& columns = inputs.loaded.activity_columns;
  for (int sample = 0; sample < std::ssize(columns); ++sample) {
    if (columns[sample] >= 0) inputs.samples.push_back(sample);
  }
  const Table& annotations = inputs.loaded.data().sample_annotations;
  const std::vector<int> context =
      select_annotated_samples(inputs.samples, annotations, "context", request.context);
  inputs.perturbed_samples = select_annotated_samples(context, annotations, "from", request.from);
  if (request.to.empty()) return;
  inputs.destination_samples = select_annotated_samples(context, annotations, "to", request.to);
  const auto is_perturbed = [&](int sample) {
    return std::ranges::binary_search(inputs.perturbed_samples, sample);
  };
  if (std::ranges::any_of(inputs.destination_samples, is_perturbed)) {
    throw UsageError(fmt::format("`from` ('{}') and `to` ('{}') must have no sample in common",
                                 request.from, request.to));
  }
}

}  // namespace

PerturbInputs read_perturb_inputs(PerturbRequest& request, const RunContext& run) {
  validate_request(request);
  InputOptions input;
  input.expression.path = request.expression.path;
  input.expression.data = std::move(request.expression.data);
  input.groups = request.groups;

  PerturbInputs inputs{load_run_with_expression(request.run, std::move(input), run)};
  const Names& tfs = inputs.loaded.tfs();
  inputs.perturbations = parse_perturbation_options(request, tfs);
  select_request_samples(request, inputs);
  inputs.probabilities = collect_probabilities(*inputs.loaded.stored, inputs.loaded);
  const NameIndex gene_index(inputs.loaded.data().genes);
  for (const std::string& tf : tfs) inputs.tf_rows.push_back(gene_index.find(tf));
  Diagnostics& diagnostics = inputs.loaded.preprocessed.diagnostics;
  inputs.tf_roles = read_tf_roles(request.tf_roles, tfs, Aliases({}, diagnostics), diagnostics);
  inputs.tf_roles.resize(tfs.size());
  inputs.has_known_direction = flag_known_directions(*inputs.loaded.stored, tfs, inputs.tf_roles);
  return inputs;
}

}  // namespace regwire
