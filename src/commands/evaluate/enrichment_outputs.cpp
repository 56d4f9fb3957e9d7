#include <algorithm>

#include <fmt/format.h>

#include "commands/evaluate/outputs.hpp"
#include "evaluation/format.hpp"
#include "evaluation/gene_sets.hpp"
#include "evaluation/name_indices.hpp"
#include "evaluation/target_scores.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/coregulation.hpp"

namespace regwire {
namespace {

/// The sorted background of enrichment tests: `genes`, or the targets of the network and the prior.
Names select_background(const EvaluationInputs& inputs) {
  if (inputs.genes) return *inputs.genes;
  Names genes = inputs.edges->targets;
  if (inputs.prior) {
    const std::vector<int> matches = find_name_indices(inputs.prior->targets, genes);
    for (std::size_t target = 0; target < matches.size(); ++target) {
      if (matches[target] < 0) genes.push_back(inputs.prior->targets[target]);
    }
  }
  return sort_unique_names(std::move(genes));
}

void record_overlap(const std::string& key, const OverlapCounts& counts, Record& record) {
  const double score = compute_hypergeometric_score(counts);
  record.set(key + "/all", counts.population_count);
  record.set(key + "/marked", counts.marked_count);
  record.set(key + "/selected", counts.selected_count);
  record.set(key + "/both", counts.overlap_count);
  record.set(key + "/fold_enrichment", compute_fold_enrichment(counts));
  record.set(key + "/score", score);
  record.set(key + "/p_value", format_p_value_from_score(score));
}

/// An annotation that marks pairs of genes.
struct PairAnnotation {
  const TableInput& input;
  const std::optional<Network>& network;
  bool has_terms;  ///< Whether its edges link genes to terms, rather than to other genes.
  std::string key;
  std::string_view title;
  std::string_view relation;
};

Names get_reference_genes(const EvaluateRequest& request, const EvaluationInputs& inputs) {
  if (inputs.reference) return *inputs.reference;
  const Network& gold = *inputs.gold;
  const int source = find_name_indices({request.tf}, gold.sources).front();
  if (source < 0) throw InputError(fmt::format("{} has no TF {}", request.gold.path, request.tf));
  Names genes;
  for (const Edge& edge : gold.edges) {
    if (edge.source == source) genes.push_back(gold.targets[edge.target]);
  }
  return genes;
}

std::vector<bool> flag_reference_genes(const Names& reference, const Names& background,
                                       Names& notes) {
  const std::vector<int> indices = find_name_indices(reference, background);
  const Index match_count = count_valid_indices(indices);
  if (match_count == 0) {
    throw InputError(fmt::format("no reference gene (such as {}) is among the genes (such as {})",
                                 format_examples(reference), format_examples(background)));
  }
  if (match_count < std::ssize(reference)) {
    notes.push_back(fmt::format("{} of the {} reference genes are outside the background.",
                                std::ssize(reference) - match_count, reference.size()));
  }
  std::vector<bool> is_reference(background.size());
  for (const int index : indices) {
    if (index >= 0) is_reference[index] = true;
  }
  return is_reference;
}

void add_target_overlap(const OverlapCounts& counts, const std::string& key, std::string_view title,
                        Result& result) {
  record_overlap("targets/" + key, counts, result.record);
  append_summary_line(result,
                      fmt::format("  {}: {} of {} confirmed, p = {}.", title, counts.overlap_count,
                                  counts.selected_count,
                                  format_p_value_from_score(compute_hypergeometric_score(counts))));
}

void add_target_ranking(const RankingAccumulator& accumulator, Result& result) {
  const RankingScores scores = accumulator.compute_scores();
  const std::string p_value = format_p_value_from_score(scores.enrichment_score);
  result.record.set("targets/aupr", scores.aupr);
  result.record.set("targets/auroc", scores.auroc);
  result.record.set("targets/chance", scores.prevalence);
  result.record.set("targets/enrichment", scores.enrichment);
  result.record.set("targets/enrichment_p_value", p_value);
  result.tables["target_curve"] = make_curve_table(accumulator.compute_curve());
  append_summary_line(
      result, fmt::format("  As a ranking: AUPR {} (chance {}); enrichment score {}, p = {}.",
                          format_metric(scores.aupr), format_metric(scores.prevalence),
                          format_metric(scores.enrichment), p_value));
}

}  // namespace

void add_coregulation_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                             Result& result, const RunContext& run) {
  const Names genes = select_background(inputs);
  const SparseMatrix network = build_regulator_sets(*inputs.edges, genes);
  if (network.nonZeros() == 0 && !inputs.edges->edges.empty()) {
    throw InputError(fmt::format("no target in {} (such as {}) is among `genes` (such as {})",
                                 request.edges.path, format_examples(inputs.edges->targets),
                                 format_examples(genes)));
  }
  for (const PairAnnotation& annotation : {
           PairAnnotation{request.ppi, inputs.ppi, false, "ppi", "PPI", "interact"},
           {request.go, inputs.go, true, "go", "GO", "share half their terms"},
           {request.go_pairs, inputs.go_pairs, false, "go", "GO", "are listed as similar"},
       }) {
    if (!annotation.network) continue;
    const SparseMatrix marks = annotation.has_terms ? build_term_sets(*annotation.network, genes)
                                                    : build_gene_links(*annotation.network, genes);
    if (marks.nonZeros() == 0) {
      throw InputError(fmt::format(
          "{} (names such as {}) annotates none of the genes (such as {})", annotation.input.path,
          format_examples(annotation.network->sources), format_examples(genes)));
    }
    const auto count_pairs =
        annotation.has_terms ? count_coregulated_terms : count_coregulated_links;
    const OverlapCounts counts = count_pairs(network, marks, run);
    record_overlap(annotation.key, counts, result.record);
    std::string line = fmt::format(
        "{} score {:.1f} (chance is near 0): {} of {} co-regulated pairs {}, against {} of all {} "
        "pairs of {} genes; fold enrichment {}.",
        annotation.title, compute_hypergeometric_score(counts), counts.overlap_count,
        counts.selected_count, annotation.relation, counts.marked_count, counts.population_count,
        genes.size(), format_metric(compute_fold_enrichment(counts)));
    if (inputs.prior) {
      const OverlapCounts prior_counts =
          count_pairs(build_regulator_sets(*inputs.prior, genes), marks, run);
      record_overlap("prior_" + annotation.key, prior_counts, result.record);
      line += fmt::format(" The prior alone scores {:.1f}.",
                          compute_hypergeometric_score(prior_counts));
    }
    append_summary_line(result, line);
  }
}

void add_target_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                       Result& result) {
  if (find_name_indices({request.tf}, inputs.edges->sources).front() < 0) {
    throw InputError(fmt::format("{} has no TF {}; its TFs include {}", request.edges.path,
                                 request.tf, format_examples(inputs.edges->sources)));
  }
  const Names genes = select_background(inputs);
  const std::vector<bool> is_reference =
      flag_reference_genes(get_reference_genes(request, inputs), genes, result.notes);
  const std::vector<RankedTarget> targets = find_ranked_targets(*inputs.edges, request.tf, genes);
  const OverlapCounts counts = count_target_overlap(targets, is_reference);
  append_summary_line(result,
                      fmt::format("Targets of {}, among {} genes of which {} are in the reference:",
                                  request.tf, genes.size(), counts.marked_count));
  add_target_overlap(counts, "listed", "All listed", result);
  for (const double k : request.top_k) {
    add_target_overlap(count_target_overlap(targets, is_reference, k), fmt::format("top_{:.0f}", k),
                       fmt::format("Among each gene's top {:.0f} regulators", k), result);
  }
  if (inputs.prior) {
    const auto prior_targets = find_ranked_targets(*inputs.prior, request.tf, genes);
    add_target_overlap(count_target_overlap(prior_targets, is_reference), "prior",
                       "The prior alone", result);
  }
  add_target_ranking(accumulate_targets(targets, is_reference), result);
}

}  // namespace regwire
