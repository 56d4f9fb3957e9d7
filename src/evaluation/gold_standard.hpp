#pragma once

#include <optional>
#include <vector>

#include "evaluation/ranking.hpp"
#include "evaluation/universe.hpp"
#include "numeric/ranking_scores.hpp"

namespace regwire {

/// A universe and the true edges inside it.
struct GoldStandard {
  Universe universe;
  SparseMatrix edges;  ///< As returned by `build_edge_matrix`.

  GoldStandard(Universe pairs, const Network& network)
      : universe(std::move(pairs)), edges(build_edge_matrix(network, universe)) {}
};

/// Accumulates `ranking` over all pairs of the universe. Edges outside it are ignored.
[[nodiscard]] RankingAccumulator accumulate_ranking(const GoldStandard& gold,
                                                    const Ranking& ranking);

[[nodiscard]] inline RankingScores score_ranking(const GoldStandard& gold, const Ranking& ranking) {
  return accumulate_ranking(gold, ranking).compute_scores();
}

/// The scores that separate a network's performance from that of its prior.
struct PriorComparison {
  RankingScores prior_scores;  ///< Of the prior as an unranked set.
  RankingCurve prior_curve;
  std::optional<double> ranked_prior_aupr;  ///< Set if the prior has confidences.
  RankingScores novel_scores;               ///< Of the network, over the pairs outside the prior.
  RankingScores unseen_scores;  ///< Of the network, over the genes without a prior edge.
};

[[nodiscard]] PriorComparison compare_with_prior(const GoldStandard& gold, const Ranking& ranking,
                                                 const Ranking& prior);

struct SignAgreement {
  Index signed_count = 0;  ///< True edges that have a sign in both networks.
  Index agreement_count = 0;
};

[[nodiscard]] SignAgreement count_sign_agreement(const GoldStandard& gold, const Network& network);

/// How many known edges that are absent from the gold standard a network contains.
struct WithheldRecovery {
  Index withheld_count = 0;           ///< Inside the universe and not in the gold standard.
  std::vector<GeneTfPair> recovered;  ///< Those in the network, in its edge order.
  Index false_count = 0;              ///< Network edges that are neither true nor withheld.
};

[[nodiscard]] WithheldRecovery find_withheld_edges(const GoldStandard& gold, const Network& network,
                                                   const Network& withheld);

}  // namespace regwire
