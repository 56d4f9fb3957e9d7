#include "commands/netrex/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/activity_inputs.hpp"
#include "commands/common/activity_tables.hpp"
#include "commands/common/fit.hpp"
#include "commands/common/regulator_columns.hpp"
#include "commands/common/scaling_names.hpp"
#include "commands/netrex/grid.hpp"
#include "evaluation/format.hpp"

namespace regwire {
namespace {

const EnumNames<TuningCandidate> candidate_names{
    {TuningCandidate::best_point, "the best point"},
    {TuningCandidate::fine_grid, "a fine grid around it"},
    {TuningCandidate::untuned, "the untuned settings"}};

void record_settings(const NetrexSettings& settings, Record& record) {
  if (settings.prices) {
    record.set("settings/change_price", settings.prices->change);
  } else {
    record.set("settings/keep", settings.keep);
    record.set("settings/total", settings.total);
  }
  const NetrexOptions& model = settings.model;
  record.set("settings/solver", netrex_solver_names.get_name(model.solver));
  record.set("settings/scaling", scaling_names.get_name(settings.scaling));
  record.set("settings/bootstraps", settings.bootstrap_count);
  record.set("settings/ranking_resamples", model.ranking_resamples);
  record.set("settings/strength_ridge", model.strength_ridge);
  record.set("settings/activity_ridge", model.activity_ridge);
  record.set("settings/strength_bound", *model.strength_bound);
  record.set("settings/activity_bound", *model.activity_bound);
}

void record_convergence(const NetrexConsensus& consensus, Result& result) {
  std::vector<double> iteration_counts;
  for (const auto& trace : consensus.objectives) {
    iteration_counts.push_back(static_cast<double>(trace.size()));
  }
  result.record.set("convergence/converged", consensus.unconverged_fit_count == 0);
  result.record.set("convergence/iterations", iteration_counts);
  result.record.set("convergence/objective", consensus.objectives.front());
  if (consensus.unconverged_fit_count == 0) return;
  result.warnings.push_back(
      fmt::format("{} of {} fits did not converge; increase `max_iterations`.",
                  consensus.unconverged_fit_count, consensus.objectives.size()));
}

Table make_removed_table(const Dataset& data, const std::vector<Triplet>& removed_edges) {
  std::vector<GeneTfPair> pairs;
  std::vector<float> scores;
  for (const Triplet& edge : removed_edges) {
    pairs.push_back({edge.row(), edge.col()});
    scores.push_back(edge.value());
  }
  Table table = make_pair_table(data, pairs);
  table.add("score", std::move(scores));
  return table;
}

Table make_search_table(const NetrexTuningResult& tuning, TuningScore score) {
  Table table;
  for (const auto& [name, field] : grid_parameters) {
    std::vector<double> values;
    for (const NetrexGridPoint& point : tuning.grid) values.push_back(point.*field);
    if (!std::isnan(values.front())) table.add(name, std::move(values));
  }
  table.add(tuning_score_names.get_name(score), tuning.grid_scores);
  return table;
}

void add_tuning_outputs(const NetrexTuningResult& tuning, TuningScore score, Result& result) {
  const HeldOutScores& held_out = tuning.held_out;
  result.tables["held_out"].add("gene", held_out.genes);
  result.tables["tuning"] = make_search_table(tuning, score);
  Record& record = result.record;
  record.set("tuning/chosen", candidate_names.get_name(tuning.selected));
  record.set("tuning/edges", tuning.edge_count);
  record.set("tuning/score", tuning.score);
  record.set("tuning/held_out/edges", held_out.edge_count);
  record.set("tuning/held_out/pairs", held_out.pair_count);
  record.set("tuning/held_out/score", held_out.tuned);
  record.set("tuning/held_out/untuned_score", held_out.untuned);
  record.set("tuning/held_out/prior_score", held_out.prior);
  record.set("tuning/held_out/chance", held_out.prevalence);
  Names best_values;
  for (const auto& [name, field] : grid_parameters) {
    const double value = tuning.best_point.*field;
    if (std::isnan(value)) continue;
    record.set(std::string("tuning/best/") + name, value);
    best_values.push_back(fmt::format("{} {:g}", name, value));
  }
  result.summary += fmt::format(
      " Of {} settings, the best on {} known edges was {}; the network comes from {}. On {} "
      "held-out edges among {} pairs (a fraction of {}), its {} is {}, against {} untuned and {} "
      "for the prior alone.",
      tuning.grid.size(), tuning.edge_count, fmt::join(best_values, ", "),
      candidate_names.get_name(tuning.selected), held_out.edge_count, held_out.pair_count,
      format_metric(held_out.prevalence), score == TuningScore::aupr ? "AUPR" : "F",
      format_metric(held_out.tuned), format_metric(held_out.untuned),
      format_metric(held_out.prior));
}

}  // namespace

void add_netrex_outputs(const Dataset& data, const NetrexRequest& request, NetrexResult network,
                        Result& result, const RunContext& run) {
  const NetrexRanking& ranking = network.ranking;
  const NetrexConsensus& consensus = ranking.consensus;
  record_reduction(ranking.reduction, data, result);
  result.add_diagnostics(ranking.diagnostics);
  record_settings(ranking.settings, result.record);
  result.record.set("sizes/gene_graph_pairs", ranking.gene_graph_pair_count);
  record_convergence(consensus, result);

  const Index edge_count = std::ssize(consensus.edges);
  RankedEdges edges;
  edges.weight = std::move(network.weights);
  for (Index rank = 0; rank < edge_count; ++rank) {
    const ConsensusEdge& edge = consensus.edges[rank];
    edges.pairs.push_back({edge.gene, edge.tf});
    edges.score.push_back(1 - static_cast<float>(rank) / static_cast<float>(edge_count));
    edges.stability.push_back(edge.stability);
  }
  result.matrices["activities"] = {"tf", data.tfs, data.samples, std::move(network.activities)};
  result.tables["removed"] = make_removed_table(data, network.removed_edges);
  result.tables["regulators"] = make_regulator_table(data, edges.pairs);
  result.tables["regulators"]
      .add("variance_explained", std::move(network.variance_explained))
      .add("sign_from", describe_sign_sources(data, edges.pairs))
      .add("confounded_with",
           list_correlated_tfs(data.tfs, std::move(network.fitted_activities), run));
  result.tables["edges"] = make_edge_table(data, std::move(edges));
  add_prior_edges_table(data, get_prior_weights(data), result);
  add_original_files(data, consensus.edges, result);

  const Index removed_count = std::ssize(network.removed_edges);
  const Index retained_count = data.pattern.nonZeros() - removed_count;
  result.summary = fmt::format(
      "NetREX ranked {} edges from {} fits: it kept {} of the prior's edges, removed {} and added "
      "{}.",
      edge_count, consensus.objectives.size(), retained_count, removed_count,
      edge_count - retained_count);
  if (ranking.tuning) add_tuning_outputs(*ranking.tuning, request.tuning.score, result);
}

}  // namespace regwire
