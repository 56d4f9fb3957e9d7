#include "commands/evaluate/command.hpp"

#include <utility>

#include <fmt/format.h>

#include "commands/common/input_options.hpp"
#include "commands/evaluate/outputs.hpp"
#include "evaluation/universe.hpp"

namespace regwire {
namespace {

const EnumNames<RankBy> rank_by_names{
    {RankBy::score, "score"}, {RankBy::rows, "rows"}, {RankBy::none, "none"}};

std::string_view describe_ranking(RankBy rank_by) {
  switch (rank_by) {
    case RankBy::score: return "ranked by their scores";
    case RankBy::rows: return "ranked by the order of their rows, as they have no scores";
    case RankBy::none: return "treated as an unranked set";
  }
  std::unreachable();
}

Result run_evaluation(EvaluateRequest& request, const RunContext& run) {
  Diagnostics diagnostics;
  const EvaluationInputs inputs = read_evaluation_inputs(request, diagnostics, run);
  Result result;
  result.add_diagnostics(diagnostics);
  if (inputs.edges) {
    result.record.set("settings/rank_by", rank_by_names.get_name(inputs.edges->rank_by));
    append_summary_line(result, fmt::format("{} edges, {}.", inputs.edges->edges.size(),
                                            describe_ranking(inputs.edges->rank_by)));
  }
  if (inputs.gold) add_gold_scores(request, inputs, result);
  if (inputs.ppi || inputs.go || inputs.go_pairs) {
    add_coregulation_scores(request, inputs, result, run);
  }
  if (!request.tf.empty()) add_target_scores(request, inputs, result);
  if (inputs.activities) add_activity_scores(inputs, result);
  if (inputs.forecasts) add_forecast_scores(inputs, result);
  return result;
}

}  // namespace

void describe_options(EvaluateRequest& request, OptionList& options) {
  options.begin_section("Network");
  // Not required, because activities can be scored without a network.
  options.add("edges", request.edges, "Any tool's edges, or a run directory")
      .set_positional()
      .is_required = false;
  options.add_choice("rank_by", request.rank_by, rank_by_names,
                     "The sort key of the edges (default: their scores; without scores the row "
                     "order, unless the rows are grouped by TF or by gene)");
  options.add("max_edges", request.max_edges, "Score only this many of the best edges").set_min(1);
  options.add("prior", request.prior, "The prior that the network used, scored as a baseline")
      .set_short_flag('p');
  options.add("genes", request.genes,
              "The genes to evaluate: a list, or an expression table (default: the gold "
              "standard's; for enrichment, the network's)");

  options.begin_section("Gold standard");
  options.add("gold", request.gold, "The known edges");
  options.add_choice("universe", request.universe, gold_genes_names,
                     "Pair its TFs with its targets, or with all genes in it as DREAM5 does");
  options.add("prior_tfs", request.prior_tfs, "Evaluate only the TFs of the prior");
  options.add("tfs", request.tfs, "The TFs to evaluate (default: the gold standard's)");
  options.add("withheld", request.withheld, "Known edges that the gold standard lacks, to count");

  options
      .add("targets_per_tf", request.targets_per_tf,
           "The number of each TF's best targets that the lifts score")
      .set_min(1);

  options.begin_section("Co-regulation, without a gold standard");
  options.add("ppi", request.ppi, "Pairs of genes whose proteins interact");
  options.add("go", request.go, "Pairs of a gene and a GO term, or a GMT file");
  options.add("go_pairs", request.go_pairs, "Pairs of genes known to be similar, instead of go");

  options.begin_section("Targets of one TF");
  options.add("tf", request.tf, "The TF whose targets to test");
  options.add("reference", request.reference, "Its known targets (default: the gold standard's)");
  options.add("top_k", request.top_k, "Also test with only each gene's best k regulators")
      .set_range(1, 1e9);

  options.begin_section("Activities");
  options.add("activities", request.activities,
              "TF activities in each sample (default: the run's)");
  options.add("perturbations", request.perturbations,
              "A table with the columns sample, tf and direction (1 or -1)");

  options.begin_section("Forecasts, with perturbations");
  options.add("measured_changes", request.measured_changes,
              "The log fold change of each gene in each perturbed sample");
  options.add(
      "predicted_changes", request.predicted_changes,
      "Any tool's forecasts, with a column for each TF or sample (default: the perturb run's)");
  options.add("forecasts", request.forecasts,
              "Their kinds and confidences, as in forecasts.tsv (default: the perturb run's)");

  describe_network_format(request.edges_format, "edges", options);
  describe_network_format(request.gold_format, "gold", options);
  describe_network_format(request.prior_format, "prior", options);
}

Result evaluate(EvaluateRequest request, const RunContext& run) {
  return run_request("evaluate", request, run, run_evaluation);
}

Command make_evaluate_command() {
  return make_command(
      {.name = "evaluate",
       .purpose = "Score any tool's network, activities or forecasts against what is known",
       .example = "regwire evaluate run/edges.tsv --gold gold.tsv --prior prior.tsv",
       .output = OutputKind::printed},
      &evaluate);
}

}  // namespace regwire
