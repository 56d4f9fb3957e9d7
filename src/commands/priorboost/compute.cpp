#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "commands/common/forest_options.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/workflow/commands/genie3.hpp"
#include "regwire/workflow/commands/netrex.hpp"
#include "regwire/workflow/commands/priorboost.hpp"

namespace regwire {
namespace {

Matrix read_importances(const Dataset& data, const TableInput& input, Diagnostics& diagnostics,
                        const RunContext& run) {
  ReadLog log;
  const Network network = read_network(input, {}, data.genes, log, run);
  diagnostics.log_input("genie3", input.path, log);
  if (!network.has_confidences) {
    throw InputError(fmt::format("{}: `genie3` requires a column of scores or ranks", input.path));
  }
  // GENIE3's sources are gene names, whose letter case may differ from the prior's TF names.
  std::vector<int> tf_indices(data.genes.size(), -1);
  for (int tf = 0; tf < std::ssize(data.tfs); ++tf) {
    if (data.tf_rows[tf] >= 0) tf_indices[data.tf_rows[tf]] = tf;
  }
  const NameIndex genes(data.genes);
  const NameIndex tfs(data.tfs);
  std::vector<int> sources;
  for (const std::string& name : network.sources) {
    const int gene = genes.find(name);
    sources.push_back(gene >= 0 ? tf_indices[gene] : tfs.find(name));
  }
  Matrix importances = Matrix::Zero(std::ssize(data.genes), std::ssize(data.tfs));
  for (const Edge& edge : network.edges) {
    const int gene = genes.find(network.targets[edge.target]);
    if (gene >= 0 && sources[edge.source] >= 0)
      importances(gene, sources[edge.source]) = edge.confidence;
  }
  if (importances.maxCoeff() <= 0) {
    throw InputError(
        fmt::format("{}: no edge leads from a TF of the prior (such as {}) to a measured gene",
                    input.path, data.tfs.front()));
  }
  return importances;
}

/// Sorts by descending confidence. Ties are ordered pseudorandomly, by a key that depends only on
/// the pair and the seed, so that both sides of a comparison have the same order.
RankedNetwork rank_by_confidence(const Prior& network, const RunContext& run) {
  const SparseMatrix& confidences = network.confidences;
  RankedNetwork edges;
  edges.reserve(confidences.nonZeros());
  for (int gene = 0; gene < confidences.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(confidences, gene); edge; ++edge) {
      edges.emplace_back(gene, static_cast<int>(edge.col()), edge.value());
    }
  }
  Random random(run.seed(), "tied edges");
  std::vector<std::uint64_t> random_keys(confidences.rows() + confidences.cols());
  for (std::uint64_t& key : random_keys) key = random.draw_bits() | 1U;
  const auto compute_tie_key = [&](const Triplet& edge) {
    return random_keys[edge.row()] * random_keys[confidences.rows() + edge.col()];
  };
  std::ranges::sort(edges, [&](const Triplet& first, const Triplet& second) {
    return first.value() != second.value() ? first.value() > second.value()
                                           : compute_tie_key(first) < compute_tie_key(second);
  });
  return edges;
}

RankedNetwork to_ranked_network(const NetrexConsensus& consensus) {
  RankedNetwork edges;
  for (const ConsensusEdge& edge : consensus.edges) {
    edges.emplace_back(edge.gene, edge.tf, -edge.merged_rank);
  }
  return edges;
}

/// GENIE3's edges among the TFs of `data`: read from `request.genie3`, or fitted on `expression`.
RankedNetwork rank_by_genie3(const Dataset& data, const Matrix& expression,
                             const PriorboostRequest& request, Diagnostics& diagnostics,
                             const RunContext& run) {
  const Matrix importances =
      request.genie3.is_set() ? read_importances(data, request.genie3, diagnostics, run)
                              : genie3_importances(expression, data.tf_rows, request.forest, run);
  return select_strongest_edges(importances, Genie3Request{}.max_edges);
}

}  // namespace

PriorboostResult assess_prior(const Dataset& data, const PriorboostRequest& request,
                              const RunContext& run) {
  if (std::ranges::count_if(data.tf_rows, [](int row) { return row >= 0; }) < 2) {
    throw InputError(fmt::format(
        "GENIE3 requires the expression of at least two of the prior's TFs (such as {}); add their "
        "rows, or compare two precomputed networks with `baseline`",
        data.tfs.front()));
  }
  PriorboostResult result;
  const Matrix expression =
      subsample_expression(data, request.max_samples, result.diagnostics, run);
  const NetrexRanking ranking = rank_netrex_edges(data, {}, run);
  result.reduction = ranking.reduction;
  const RankedNetwork baseline = rank_by_genie3(data, expression, request, result.diagnostics, run);
  result.score =
      compute_priorboost_score(scale_expression(expression, request.scaling), std::ssize(data.tfs),
                               to_ranked_network(ranking.consensus), baseline, request.misfit, run);
  const PriorGains gains =
      compute_prior_gains(expression, data.tf_rows, data.pattern, baseline, run);
  result.verdict = classify_prior(gains);
  result.evidence = gains;
  return result;
}

PriorboostResult compare_networks(const Dataset& data, const PriorboostRequest& request,
                                  const RunContext& run) {
  std::array<RankedNetwork, 2> sides;
  if (data.priors.size() != sides.size()) {
    throw UsageError(fmt::format("a comparison requires 2 networks as priors, but there are {}",
                                 data.priors.size()));
  }
  PriorboostResult result;
  const Matrix expression =
      subsample_expression(data, request.max_samples, result.diagnostics, run);
  run.parallel_for(std::ssize(sides),
                   [&](Index side) { sides[side] = rank_by_confidence(data.priors[side], run); });
  for (const Prior& side : data.priors) {
    if (side.has_confidences) continue;
    result.diagnostics.notes.push_back(fmt::format(
        "{} has no scores or ranks, so each cut-off takes a random subset of its edges.",
        side.name));
  }
  const auto& [network, baseline] = sides;
  const Index tf_count = std::ssize(data.tfs);
  result.score = compute_priorboost_score(scale_expression(expression, request.scaling), tf_count,
                                          network, baseline, request.misfit, run);
  const auto compute_link = [&](const RankedNetwork& side) {
    const Index edge_count = result.score.cutoffs.back().edge_count;
    return compute_mrna_link(expression, data.tf_rows,
                             select_top_edges(side, edge_count, expression.rows(), tf_count), run);
  };
  const MrnaLinks links{.network = compute_link(network), .baseline = compute_link(baseline)};
  result.verdict = classify_network(result.score, links);
  result.evidence = links;
  return result;
}

}  // namespace regwire
