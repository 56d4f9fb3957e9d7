#include <algorithm>
#include <cmath>

#include "regwire/methods/priorboost_verdict.hpp"

namespace regwire {
namespace {

// On corrupted gold standards of two bacteria, NetREX overtakes GENIE3 at a gain of 0.03 to 0.06.
constexpr double min_break_even_gain = 0.02;
constexpr double max_negligible_gain = 0.06;
constexpr double min_useful_gain = 0.15;
/// An interval that extends beyond this is compatible with a useful prior.
constexpr double max_negligible_upper_bound = 0.2;
/// The 99th percentile of the mRNA link if the TFs' names are assigned at random.
constexpr double min_significant_link = 2.33;

bool is_negligible(const BoostEstimate& gain) {
  return gain.value < max_negligible_gain && gain.high < max_negligible_upper_bound;
}

bool is_useful(const BoostEstimate& gain) { return gain.low > min_useful_gain; }

bool is_imprecise(const BoostEstimate& gain) {
  return gain.high - gain.value > max_negligible_upper_bound;
}

/// For a prior whose gain is useful over all genes, but not over genes with distinct regulators.
PriorBoostVerdict classify_redundant_prior(const PriorGains& gains) {
  using enum PriorBoostOutcome;
  using enum PriorBoostReason;
  const bool has_link = gains.mrna_link > min_significant_link;
  if (has_link && is_imprecise(gains.distinct_genes)) return {helps, useful_gain};
  if (!has_link && is_negligible(gains.distinct_genes)) return {hurts, redundant_gain};
  return {inconclusive, possibly_redundant_gain};
}

}  // namespace

PriorBoostVerdict classify_prior(const PriorGains& gains) {
  using enum PriorBoostOutcome;
  using enum PriorBoostReason;
  const BoostEstimate& gain = gains.all_genes;
  if (is_negligible(gain) && gain.low < min_break_even_gain) return {hurts, negligible_gain};
  if (is_useful(gains.distinct_genes) && is_useful(gain)) return {helps, useful_gain};
  if (is_useful(gain)) return classify_redundant_prior(gains);
  if (!std::isfinite(gain.high)) return {inconclusive, undefined_gain};
  return {inconclusive, is_imprecise(gain) ? imprecise_gain : borderline_gain};
}

PriorBoostVerdict classify_network(const PriorBoostScore& score, const MrnaLinks& links) {
  using enum PriorBoostOutcome;
  using enum PriorBoostReason;
  if (std::ranges::none_of(score.cutoffs, &MisfitCutoff::is_comparable)) {
    return {inconclusive, incomparable_networks};
  }
  if (score.score.low <= 0 && score.score.high >= 0) return {inconclusive, equal_misfit};
  const bool is_network_better = score.score.value > 0;
  const double better_fit_link = is_network_better ? links.network : links.baseline;
  const double worse_fit_link = is_network_better ? links.baseline : links.network;
  if (better_fit_link <= min_significant_link && worse_fit_link > min_significant_link) {
    return {inconclusive, conflicting_mrna_link};
  }
  return {is_network_better ? helps : hurts, lower_misfit};
}

}  // namespace regwire
