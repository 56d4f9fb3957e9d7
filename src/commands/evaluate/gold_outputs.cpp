#include <fmt/format.h>

#include "commands/evaluate/outputs.hpp"
#include "evaluation/format.hpp"
#include "evaluation/gold_standard.hpp"
#include "evaluation/name_indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

Universe select_universe(const EvaluateRequest& request, const EvaluationInputs& inputs) {
  Network gold = *inputs.gold;
  if (request.prior_tfs) {
    const std::vector<int> prior_sources = find_name_indices(gold.sources, inputs.prior->sources);
    std::erase_if(gold.edges, [&](const Edge& edge) { return prior_sources[edge.source] < 0; });
  }
  const Universe default_universe(gold, request.universe);
  return {inputs.tfs.value_or(default_universe.tfs), inputs.genes.value_or(default_universe.genes)};
}

std::string_view describe_tf_source(const EvaluateRequest& request) {
  if (request.tfs.is_set()) return "the list";
  return request.prior_tfs ? "both the gold standard and the prior" : "the gold standard";
}

std::string_view describe_gene_source(const EvaluateRequest& request) {
  if (request.genes.is_set()) return "listed genes";
  return request.universe == GoldGenes::genes ? "genes in it" : "targets in it";
}

/// @throws InputError if the universe contains no true edge
void add_universe(const EvaluateRequest& request, const GoldStandard& gold, Result& result) {
  const Universe& universe = gold.universe;
  const std::string tfs =
      fmt::format("{} TFs of {}", universe.tfs.size(), describe_tf_source(request));
  const std::string genes =
      fmt::format("{} {}", universe.genes.size(), describe_gene_source(request));
  if (gold.edges.nonZeros() == 0) {
    throw InputError(fmt::format("{} has no edge between the {} and the {}, excluding self-edges",
                                 request.gold.path, tfs, genes));
  }
  result.record.set("universe/tfs", std::ssize(universe.tfs));
  result.record.set("universe/genes", std::ssize(universe.genes));
  result.record.set("universe/pairs", universe.count_pairs());
  result.record.set("universe/true_pairs", gold.edges.nonZeros());
  append_summary_line(
      result, fmt::format("Universe: {} x {}, without self-pairs: {} pairs, of which {} are true.",
                          tfs, genes, universe.count_pairs(), gold.edges.nonZeros()));
}

void record_ranking_scores(const std::string& prefix, const RankingScores& scores, Record& record) {
  record.set(prefix + "aupr", scores.aupr);
  record.set(prefix + "auroc", scores.auroc);
  record.set(prefix + "precision", scores.precision);
  record.set(prefix + "recall", scores.recall);
  record.set(prefix + "f", scores.f);
  record.set(prefix + "edges", scores.ranked_count);
  record.set(prefix + "true_edges", scores.ranked_positive_count);
}

void add_ranking_scores(const RankingAccumulator& accumulator, Index edge_count, Result& result) {
  const RankingScores scores = accumulator.compute_scores();
  result.tables["curve"] = make_curve_table(accumulator.compute_curve());
  record_ranking_scores("", scores, result.record);
  result.record.set("chance", scores.prevalence);
  result.record.set("early_precision", scores.early_precision);
  result.record.set("edges_outside_universe", edge_count - scores.ranked_count);
  append_summary_line(
      result, fmt::format("AUPR {} (chance {}), AUROC {} (chance 0.5).", format_metric(scores.aupr),
                          format_metric(scores.prevalence), format_metric(scores.auroc)));
  append_summary_line(
      result,
      fmt::format(
          "Of the {} edges inside the universe, {} are true: precision {}, recall {}, F {}.",
          scores.ranked_count, scores.ranked_positive_count, format_metric(scores.precision),
          format_metric(scores.recall), format_metric(scores.f)));
}

void add_sign_agreement(const SignAgreement& signs, Result& result) {
  if (signs.signed_count == 0) return;
  result.record.set("sign_agreement", static_cast<double>(signs.agreement_count) /
                                          static_cast<double>(signs.signed_count));
  append_summary_line(result, fmt::format("The sign is correct for {} of {} true edges.",
                                          signs.agreement_count, signs.signed_count));
}

void add_prior_comparison(const PriorComparison& comparison, Result& result) {
  const RankingScores& prior = comparison.prior_scores;
  result.tables["prior_curve"] = make_curve_table(comparison.prior_curve);
  record_ranking_scores("prior_", prior, result.record);
  std::string ranked_clause;
  if (const auto aupr = comparison.ranked_prior_aupr) {
    result.record.set("prior_ranked_aupr", *aupr);
    ranked_clause = fmt::format(" ({} if ranked by its confidences)", format_metric(*aupr));
  }
  append_summary_line(
      result, fmt::format("The prior alone: AUPR {}{}, AUROC {}, F {}.", format_metric(prior.aupr),
                          ranked_clause, format_metric(prior.auroc), format_metric(prior.f)));

  const RankingScores& novel = comparison.novel_scores;
  record_ranking_scores("novel_", novel, result.record);
  result.record.set("novel_chance", novel.prevalence);
  append_summary_line(
      result,
      fmt::format("Pairs outside the prior: AUPR {} (chance {}); {} of {} novel edges are true.",
                  format_metric(novel.aupr), format_metric(novel.prevalence),
                  novel.ranked_positive_count, novel.ranked_count));

  const RankingScores& unseen = comparison.unseen_scores;
  if (!(unseen.prevalence > 0)) return;
  result.record.set("unseen_aupr", unseen.aupr);
  result.record.set("unseen_chance", unseen.prevalence);
  append_summary_line(result,
                      fmt::format("Genes outside the prior: AUPR {} (chance {}).",
                                  format_metric(unseen.aupr), format_metric(unseen.prevalence)));
}

void add_withheld_recovery(const WithheldRecovery& recovery, const Universe& universe,
                           Result& result) {
  result.record.set("withheld/edges", recovery.withheld_count);
  result.record.set("withheld/found", std::ssize(recovery.recovered));
  result.record.set("withheld/false", recovery.false_count);
  append_summary_line(
      result,
      fmt::format("Of {} withheld edges in the universe that the gold standard lacks, the "
                  "network contains {}, beside {} edges that are in neither.",
                  recovery.withheld_count, recovery.recovered.size(), recovery.false_count));
  TextColumn sources{universe.tfs, {}};
  TextColumn targets{universe.genes, {}};
  for (const GeneTfPair pair : recovery.recovered) {
    sources.codes.push_back(pair.tf);
    targets.codes.push_back(pair.gene);
  }
  result.tables["withheld_found"]
      .add("source", std::move(sources))
      .add("target", std::move(targets));
}

}  // namespace

void add_gold_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                     Result& result) {
  const GoldStandard gold(select_universe(request, inputs), *inputs.gold);
  add_universe(request, gold, result);
  const Ranking& ranking = *inputs.edges;
  Diagnostics diagnostics;
  check_name_overlap(ranking, request.edges.path, gold.universe, diagnostics);
  add_ranking_scores(accumulate_ranking(gold, ranking), std::ssize(ranking.edges), result);
  if (ranking.has_signs && inputs.gold->has_signs) {
    add_sign_agreement(count_sign_agreement(gold, ranking), result);
  }
  if (inputs.prior) {
    check_name_overlap(*inputs.prior, request.prior.path, gold.universe, diagnostics);
    add_prior_comparison(compare_with_prior(gold, ranking, *inputs.prior), result);
  } else {
    append_summary_line(result,
                        "No prior was given. If the network used one, pass it to see the score of "
                        "the prior alone.");
  }
  add_regulon_scores(gold, inputs, request.targets_per_tf, result);
  if (inputs.withheld) {
    check_name_overlap(*inputs.withheld, request.withheld.path, gold.universe, diagnostics);
    add_withheld_recovery(find_withheld_edges(gold, ranking, *inputs.withheld), gold.universe,
                          result);
  }
  result.add_diagnostics(diagnostics);
}

}  // namespace regwire
