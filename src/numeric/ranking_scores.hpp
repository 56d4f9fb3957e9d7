#pragma once

#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// A metric that requires a positive or a negative item is NaN if there is none.
struct RankingScores {
  double aupr = 0;
  double auroc = 0;
  double prevalence = 0;       ///< The fraction of positives: the AUPR of a random ranking.
  double early_precision = 0;  ///< Precision at k, where k is the number of positives.
  /// The signed extremum of the unweighted running sum of gene-set enrichment analysis.
  double enrichment = 0;
  /// -log10 of the one-sided Kolmogorov-Smirnov tail probability of the running sum's maximum.
  double enrichment_score = 0;

  // The remaining metrics treat the ranked items as an unordered set.
  Index ranked_count = 0;
  Index ranked_positive_count = 0;
  double precision = 0;
  double recall = 0;
  double f = 0;
};

/// Points of the precision-recall and ROC curves.
struct RankingCurve {
  std::vector<double> recall;
  std::vector<double> precision;
  std::vector<double> false_positive_rate;
};

/// Scores a ranking in one pass. Positives are treated as evenly distributed within a tie, and the
/// items that are never added form one final tie.
class RankingAccumulator {
 public:
  /// The counts include the items that are never added.
  RankingAccumulator(Index item_count, Index positive_count) : total_{item_count, positive_count} {}

  /// Adds the next item in rank order. Consecutive items with equal `rank_key` are tied.
  void add_item(double rank_key, bool is_positive) {
    if (rank_key != current_key_) close_tie();
    current_key_ = rank_key;
    ++current_tie_.item_count;
    current_tie_.positive_count += is_positive ? 1 : 0;
  }

  [[nodiscard]] RankingScores compute_scores() const;

  /// Up to `max_point_count` points, evenly spaced in recall. The last point includes all items.
  [[nodiscard]] RankingCurve compute_curve(Index max_point_count = 1000) const;

 private:
  struct Counts {
    Index item_count = 0;
    Index positive_count = 0;
  };

  void close_tie();
  /// The last element counts the unranked items, and may be empty.
  [[nodiscard]] std::vector<Counts> collect_ties() const;

  Counts total_;
  std::vector<Counts> closed_ties_;
  Counts current_tie_;
  double current_key_ = 0;
};

}  // namespace regwire
