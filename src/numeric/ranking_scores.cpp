#include "numeric/ranking_scores.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include <boost/math/special_functions/digamma.hpp>

namespace regwire {
namespace {

/// The sum, over the `n` ranks of a tie with `p` positives, of the precision at that rank times
/// `p / n`, in closed form. `n0` items with `p0` positives precede the tie.
double sum_tie_precisions(double n, double p, double n0, double p0) {
  if (p == 0) return 0;
  if (n == 1) return (p0 + 1) / (n0 + 1);
  const double harmonic_sum = boost::math::digamma(n0 + n + 1) - boost::math::digamma(n0 + 1);
  return p / n * (p + (p0 - p / n * n0) * harmonic_sum);
}

double divide_or_nan(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

void RankingAccumulator::close_tie() {
  // Consecutive negatives are merged, which changes no score and keeps memory O(positives).
  if (current_tie_.positive_count == 0 && !closed_ties_.empty() &&
      closed_ties_.back().positive_count == 0) {
    closed_ties_.back().item_count += current_tie_.item_count;
  } else if (current_tie_.item_count > 0) {
    closed_ties_.push_back(current_tie_);
  }
  current_tie_ = {};
}

std::vector<RankingAccumulator::Counts> RankingAccumulator::collect_ties() const {
  std::vector<Counts> ties = closed_ties_;
  ties.push_back(current_tie_);
  Counts unranked = total_;
  for (const Counts& tie : ties) {
    unranked.item_count -= tie.item_count;
    unranked.positive_count -= tie.positive_count;
  }
  ties.push_back(unranked);
  return ties;
}

RankingScores RankingAccumulator::compute_scores() const {
  const std::vector<Counts> ties = collect_ties();
  const auto positive_count = static_cast<double>(total_.positive_count);
  const auto negative_count = static_cast<double>(total_.item_count - total_.positive_count);
  double rank = 0;
  double hit_count = 0;
  double precision_sum = 0;
  double concordant_pair_count = 0;
  double early_hit_count = 0;
  double max_running_sum = 0;
  double min_running_sum = 0;
  for (const Counts& tie : ties) {
    if (tie.item_count == 0) continue;
    const auto n = static_cast<double>(tie.item_count);
    const auto p = static_cast<double>(tie.positive_count);
    precision_sum += sum_tie_precisions(n, p, rank, hit_count);
    concordant_pair_count += (n - p) * (hit_count + p / 2);
    early_hit_count += p * std::clamp((positive_count - rank) / n, 0.0, 1.0);
    rank += n;
    hit_count += p;
    const double running_sum = hit_count * negative_count - (rank - hit_count) * positive_count;
    max_running_sum = std::max(max_running_sum, running_sum);
    min_running_sum = std::min(min_running_sum, running_sum);
  }

  const double pair_count = positive_count * negative_count;
  const double extremum = max_running_sum >= -min_running_sum ? max_running_sum : min_running_sum;
  RankingScores scores;
  scores.aupr = divide_or_nan(precision_sum, positive_count);
  scores.auroc = divide_or_nan(concordant_pair_count, pair_count);
  scores.prevalence = divide_or_nan(positive_count, rank);
  scores.early_precision = divide_or_nan(early_hit_count, positive_count);
  scores.enrichment = divide_or_nan(extremum, pair_count);
  scores.enrichment_score = 2 *
                            divide_or_nan(max_running_sum * max_running_sum, pair_count * rank) *
                            std::numbers::log10e;
  scores.ranked_count = total_.item_count - ties.back().item_count;
  scores.ranked_positive_count = total_.positive_count - ties.back().positive_count;
  const auto ranked_count = static_cast<double>(scores.ranked_count);
  const auto true_count = static_cast<double>(scores.ranked_positive_count);
  scores.precision = true_count > 0 ? true_count / ranked_count : 0;
  scores.recall = divide_or_nan(true_count, positive_count);
  scores.f = true_count > 0 ? 2 * true_count / (ranked_count + positive_count) : 0;
  return scores;
}

RankingCurve RankingAccumulator::compute_curve(Index max_point_count) const {
  const auto [item_count, positive_count] = total_;
  RankingCurve curve;
  if (positive_count == 0) return curve;
  const auto add_point = [&](Index hit_count, double rank) {
    const auto hits = static_cast<double>(hit_count);
    curve.recall.push_back(hits / static_cast<double>(positive_count));
    curve.precision.push_back(hits / rank);
    curve.false_positive_rate.push_back(
        divide_or_nan(rank - hits, static_cast<double>(item_count - positive_count)));
  };
  const Index step_count = std::min(positive_count, max_point_count - 1);
  Index step = 1;
  Counts preceding;
  for (const Counts& tie : collect_ties()) {
    for (; step <= step_count; ++step) {
      const Index hits_in_tie = step * positive_count / step_count - preceding.positive_count;
      if (hits_in_tie > tie.positive_count) break;
      const double rank_in_tie = static_cast<double>(hits_in_tie) *
                                 static_cast<double>(tie.item_count) /
                                 static_cast<double>(tie.positive_count);
      add_point(preceding.positive_count + hits_in_tie,
                static_cast<double>(preceding.item_count) + rank_in_tie);
    }
    preceding.item_count += tie.item_count;
    preceding.positive_count += tie.positive_count;
  }
  add_point(positive_count, static_cast<double>(item_count));
  return curve;
}

}  // namespace regwire
