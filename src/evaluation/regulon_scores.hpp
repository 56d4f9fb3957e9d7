#pragma once

#include <vector>

#include "evaluation/gold_standard.hpp"

namespace regwire {

/// With fewer true targets, a TF's precision is too noisy to average.
inline constexpr Index min_evaluated_gold_edges = 10;

/// One value per evaluated TF. A lift is the precision of the TF's best targets, divided by the
/// fraction of all genes that are true targets; a random list has lift 1.
struct RegulonLifts {
  std::vector<double> lifts;
  /// The mean lift of the same list against the true targets of each other TF: the part of the
  /// lift that frequently regulated genes earn for any TF.
  std::vector<double> mismatched_lifts;
};

/// Scores the best targets of each TF separately, so that ranking hub TFs first earns nothing. A
/// list that is too short is filled at chance level, and a tie at the cutoff counts proportionally.
class RegulonScorer {
 public:
  /// Evaluates the TFs with `min_evaluated_gold_edges` true edges and, if `prior` is not null,
  /// `min_evaluated_prior_edges` prior edges in the universe. `gold` must outlive the scorer.
  RegulonScorer(const GoldStandard& gold, const Network* prior, Index targets_per_tf);

  /// Indices into the universe's TFs. Scoring requires at least two.
  [[nodiscard]] const std::vector<int>& tfs() const { return tfs_; }

  [[nodiscard]] RegulonLifts score_network(const Ranking& ranking) const;

  /// The baseline that uses no expression: a TF's prior targets first, then the other genes, each
  /// part sorted by the gene's number of prior TFs.
  [[nodiscard]] RegulonLifts score_degree_baseline(const Network& prior) const;

 private:
  class TopTargets;

  void add_target(TopTargets& targets, GeneTfPair pair, double rank_key) const;
  [[nodiscard]] RegulonLifts compute_lifts(std::vector<TopTargets> targets) const;

  const GoldStandard& gold_;
  double targets_per_tf_;
  std::vector<int> tfs_;
  VectorD hit_weights_;   ///< For each TF, 1 / its fraction of true targets; 0 if not evaluated.
  VectorD gene_weights_;  ///< For each gene, the sum of `hit_weights_` over its true regulators.
};

}  // namespace regwire
