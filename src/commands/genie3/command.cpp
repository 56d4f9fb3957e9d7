#include "commands/genie3/command.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "commands/common/fit.hpp"
#include "commands/common/forest_options.hpp"
#include "commands/common/network_tables.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

void validate_sample_count(Index sample_count, Diagnostics& diagnostics) {
  constexpr Index min_informative_sample_count = 10;
  if (sample_count < min_forest_sample_count) {
    throw InputError(
        fmt::format("GENIE3 requires at least {} samples to rank TFs, but there are {}",
                    min_forest_sample_count, sample_count));
  }
  if (sample_count < min_informative_sample_count) {
    diagnostics.warnings.push_back(fmt::format(
        "With only {} samples many TFs predict a gene equally well, so the ranking is unreliable.",
        sample_count));
  }
}

ForestOptions resolve_forest_options(const Genie3Request& request) {
  ForestOptions options = request.forest;
  const bool has_forest_settings = request.trees || options != ForestOptions{};
  options.kind =
      request.method.value_or(has_forest_settings ? options.kind : ForestKind::boosted_stumps);
  options.trees = request.trees.value_or(options.trees);
  return options;
}

void add_genie3_outputs(const Dataset& data, const Genie3Request& request,
                        const Genie3Result& network, Result& result) {
  result.add_diagnostics(network.diagnostics);
  RankedEdges edges;
  for (const Triplet& edge : network.edges) {
    edges.pairs.push_back({edge.row(), edge.col()});
    edges.score.push_back(edge.value());
  }
  const ForestOptions& options = network.options;
  result.record.set("settings/method", forest_kind_names.get_name(options.kind));
  result.record.set("settings/trees", options.trees);
  result.record.set("settings/candidates",
                    Index{options.resolve_candidate_count(network.measured_tf_count)});
  result.record.set("sizes/samples_used", network.sample_count);
  result.record.set("sizes/edges", std::ssize(edges.pairs));
  result.summary = fmt::format(
      "Ranked {} edges from {} TFs to {} genes, by {} {} per gene on {} samples.",
      network.positive_pair_count, network.measured_tf_count, data.genes.size(), options.trees,
      options.kind == ForestKind::boosted_stumps ? "boosted stumps" : "trees",
      network.sample_count);
  if (network.positive_pair_count > request.max_edges) {
    result.summary += fmt::format(" The best {} are listed (`max_edges`).", request.max_edges);
  }
  result.tables["regulators"] = make_regulator_table(data, edges.pairs);
  result.tables["edges"] = make_edge_table(data, std::move(edges));
}

Result run_genie3(Genie3Request& request, const RunContext& run) {
  return preprocess_and_fit(
      std::move(request.input), run, [&](const Dataset& data, Result& result) {
        add_genie3_outputs(data, request, compute_genie3(data, request, run), result);
      });
}

}  // namespace

Genie3Result compute_genie3(const Dataset& data, const Genie3Request& request,
                            const RunContext& run) {
  Genie3Result result;
  result.measured_tf_count = std::ranges::count_if(data.tf_rows, [](int row) { return row >= 0; });
  if (result.measured_tf_count == 0) {
    throw InputError("GENIE3 requires the TFs' expression, but no TF in `tfs` is measured");
  }
  const Matrix expression =
      subsample_expression(data, request.max_samples, result.diagnostics, run);
  result.sample_count = expression.cols();
  validate_sample_count(result.sample_count, result.diagnostics);
  result.options = resolve_forest_options(request);
  const Matrix importances = genie3_importances(expression, data.tf_rows, result.options, run);
  result.positive_pair_count = (importances.array() > 0).count();
  result.edges = select_strongest_edges(importances, request.max_edges);
  return result;
}

void describe_options(Genie3Request& request, OptionList& options) {
  describe_fit_inputs(request.input, RegulatorSource::list, options);
  describe_forest(request.method, request.trees, request.forest.candidates, options);
  describe_max_samples(request.max_samples, options);
  options.add("max_edges", request.max_edges, "The maximum number of edges to list").set_min(1);
}

Result genie3(Genie3Request request, const RunContext& run) {
  return run_request("genie3", request, run, run_genie3);
}

Command make_genie3_command() {
  return make_command(
      {.name = "genie3",
       .purpose = "A network from expression alone, by boosting or forests (GENIE3)",
       .example = "regwire genie3 -e expression.tsv --tfs tfs.txt -o run",
       .output = OutputKind::directory,
       .main_files = {"edges.tsv", "regulators.tsv"},
       .is_distributable = true},
      &genie3);
}

}  // namespace regwire
