#include "commands/simulate/command.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/input_options.hpp"
#include "commands/simulate/count_files.hpp"
#include "commands/simulate/parameters.hpp"
#include "commands/simulate/priors.hpp"
#include "evaluation/universe.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

const EnumNames<SimulationDesign> design_names{{SimulationDesign::realistic, "realistic"},
                                               {SimulationDesign::random, "random"},
                                               {SimulationDesign::module, "module"}};

struct Simulation {
  SimulatedNetwork truth;
  SimulatedNetwork prior;
  std::optional<PriorErrors> errors;  ///< Unset in the module design.
  ExpressionModel model;
};

/// `prefix` with the numbers 1 to `count`, zero-padded so that the names sort numerically.
Names make_numbered_names(std::string_view prefix, Index count) {
  const std::size_t width = fmt::formatted_size("{}", count);
  Names names;
  for (Index number = 1; number <= count; ++number) {
    names.push_back(fmt::format("{}{:0{}}", prefix, number, width));
  }
  return names;
}

Matrix round_to_four_decimals(Matrix values) {
  for (float& value : values.reshaped<Eigen::RowMajor>()) {
    value = static_cast<float>(std::rint(value * 1e4) / 1e4);
  }
  return values;
}

Simulation draw_simulation(const SimulateRequest& request, const SimulationParameters& parameters,
                           Diagnostics& diagnostics, const RunContext& run) {
  const bool is_realistic = request.design == SimulationDesign::realistic;
  Random random(run.seed(), "simulated truth");
  const auto draw_network = is_realistic ? draw_skewed_network : draw_uniform_network;
  Simulation simulation{
      draw_network(parameters.gene_count, parameters.tf_count, parameters.edge_count, random)};
  SimulatedNetwork& truth = simulation.truth;
  if (request.design == SimulationDesign::module) {
    add_module(truth, request.module_genes, request.module_tfs, random);
    simulation.prior = rewire_module(truth, request.module_genes, request.moved, random);
  } else {
    simulation.errors =
        request.errors.value_or(is_realistic ? PriorErrors::rewired : PriorErrors::uniform);
    simulation.prior = draw_prior(truth, request, *simulation.errors, diagnostics, run);
  }

  Random model_random(run.seed(), "simulated activities");
  simulation.model =
      is_realistic
          ? draw_realistic_model(truth, parameters.sample_count, request.groups, parameters.noise,
                                 model_random)
          : draw_uniform_model(truth, parameters.sample_count, parameters.noise, model_random);
  simulation.model.activities = round_to_four_decimals(std::move(simulation.model.activities));
  return simulation;
}

void record_parameters(const SimulationParameters& parameters, bool has_counts, Record& record) {
  record.set("settings/genes", parameters.gene_count);
  record.set("settings/samples", parameters.sample_count);
  record.set("settings/tfs", parameters.tf_count);
  record.set("settings/density", parameters.density);
  record.set("settings/noise", parameters.noise);
  if (has_counts) record.set("settings/depth", parameters.depth);
}

Result simulate_design(const SimulateRequest& request, const RunContext& run) {
  const SimulationParameters parameters = resolve_simulation_parameters(request);
  Diagnostics diagnostics;
  auto [truth, prior, errors, model] = draw_simulation(request, parameters, diagnostics, run);

  const bool is_realistic = request.design == SimulationDesign::realistic;
  const Names tfs = make_numbered_names("TF", parameters.tf_count);
  const Names samples =
      make_numbered_names(request.counts ? "cell" : "sample", parameters.sample_count);
  Names genes = make_numbered_names("G", truth.gene_count);
  if (is_realistic) std::ranges::copy(tfs, genes.begin());

  Result result;
  result.add_diagnostics(diagnostics);
  record_parameters(parameters, request.counts, result.record);
  if (errors) result.record.set("settings/errors", prior_error_names.get_name(*errors));
  if (request.design == SimulationDesign::module) {
    std::vector<SimulatedEdge> edges = truth.edges;
    std::erase_if(edges,
                  [&](const SimulatedEdge& edge) { return edge.gene < parameters.gene_count; });
    result.tables["module"] = make_simulated_edge_table(edges, tfs, genes, WeightColumn::none);
  }
  result.tables["gold"] = make_simulated_edge_table(
      truth.edges, tfs, genes, is_realistic ? WeightColumn::weights : WeightColumn::none);
  result.tables["prior"] = make_simulated_edge_table(
      prior.edges, tfs, genes, is_realistic ? WeightColumn::signs : WeightColumn::none);
  if (request.counts) {
    add_count_files(model, parameters.depth, genes, samples, result, run);
  } else {
    result.matrices["expression"] = {"gene", genes, samples,
                                     round_to_four_decimals(draw_expression(model, run))};
  }
  result.matrices["activities"] = {"tf", tfs, samples, std::move(model.activities)};
  if (is_realistic) {
    const Names groups = make_numbered_names("group", request.groups);
    result.tables["samples"].add("sample", samples).add("group", TextColumn{groups, model.groups});
    result.matrices["group_means"] = {"tf", tfs, groups, round_to_four_decimals(model.group_means)};
    result.files["tfs.txt"] = fmt::format("{}\n", fmt::join(tfs, "\n"));
  }

  result.record.set("true_edges", std::ssize(truth.edges));
  const PriorEdgeCounts counts = record_prior_edge_counts(prior, truth, result.record);
  result.summary = fmt::format(
      "Simulated {} genes in {} {}, with {} TFs and {} true edges. Of the prior's {} edges, {} are "
      "true.",
      genes.size(), samples.size(), request.counts ? "cells" : "samples", tfs.size(),
      truth.edges.size(), prior.edges.size(), counts.true_count);
  return result;
}

Result run_simulation(const SimulateRequest& request, const RunContext& run) {
  if (!request.gold.is_set()) return simulate_design(request, run);
  if (request.design != SimulationDesign::realistic || request.genes || request.samples ||
      request.tfs || request.density || request.noise || request.counts || request.depth) {
    throw UsageError(
        "`gold` produces only a prior; remove `design`, `genes`, `samples`, `tfs`, `density`, "
        "`noise`, `counts` and `depth`");
  }
  return corrupt_gold_standard(request, run);
}

}  // namespace

void describe_options(SimulateRequest& request, OptionList& options) {
  constexpr int max_dimension = 10'000'000;
  options.begin_section("Data");
  options.add_choice("design", request.design, design_names,
                     "Skewed, signed regulons and groups of samples; or the NetREX paper's random "
                     "network, or its rewired module");
  options
      .add("genes", request.genes, "The number of genes (default: 1000; the paper's designs 500)")
      .set_range(2, max_dimension);
  options
      .add("samples", request.samples,
           "The number of samples (default: 80; the paper's designs 60; with counts 2000)")
      .set_range(1, max_dimension);
  options
      .add("tfs", request.tfs,
           "The number of TFs (default: one in 25 genes; the paper's designs 100)")
      .set_range(1, max_dimension);
  options
      .add("density", request.density,
           "The fraction of TF-gene pairs that are edges (default: two TFs per gene; the paper's "
           "designs 0.1)")
      .set_range(0, 0.5)
      .set_exclusive_min(0);
  options
      .add("noise", request.noise,
           "The noise's standard deviation (default: 0.8; the paper's designs 0.2; with counts 0)")
      .set_range(0, 1e6);
  options.add("groups", request.groups, "The number of sample groups in the realistic design")
      .set_range(1, 1000);
  options.add("counts", request.counts, "Write sparse single-cell counts, as a 10x directory");
  options
      .add("depth", request.depth,
           "The mean molecules per cell (default: one per gene, at most 2000)")
      .set_range(1, 1e8);

  options.begin_section("Prior");
  options
      .add("true_share", request.true_share,
           "The fraction of the true edges that the prior contains")
      .set_range(0, 1);
  options.add("ratio", request.ratio,
              "True to false edges, such as 1:5, in units of that fraction (default: false edges "
              "fill the prior to the true network's size)");
  options.add_choice(
      "errors", request.errors, prior_error_names,
      "False edges go anywhere, to the TFs that lost true ones, or to whole operons; unseen only "
      "drops operons (default: rewired in the realistic design, else uniform)");
  options.add("gold", request.gold, "Make only a prior, by corrupting this gold standard");
  options.add_choice("universe", request.universe, gold_genes_names,
                     "With gold, false edges go to its targets, or to any gene that it names");

  options.begin_section("Module design");
  options.add("module_genes", request.module_genes, "The number of genes that the module adds")
      .set_range(1, max_dimension);
  options.add("module_tfs", request.module_tfs, "The number of TFs that regulate all of them")
      .set_min(1);
  options.add("moved", request.moved, "The fraction of the module's edges that the prior redirects")
      .set_range(0, 1);
  describe_network_format(request.gold_format, "gold", options);
}

Result simulate(SimulateRequest request, const RunContext& run) {
  return run_request("simulate", request, run, run_simulation);
}

Command make_simulate_command() {
  return make_command({.name = "simulate",
                       .purpose = "Make expression and an imperfect prior with a known answer",
                       .example = "regwire simulate -o demo --true-share 0.5",
                       .output = OutputKind::directory,
                       .main_files = {"prior.tsv", "gold.tsv"}},
                      &simulate);
}

}  // namespace regwire
