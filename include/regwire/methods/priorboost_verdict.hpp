#pragma once

#include "regwire/methods/priorboost.hpp"
#include "regwire/methods/shuffled_prior.hpp"

namespace regwire {

enum class PriorBoostOutcome { helps, hurts, inconclusive };

/// The branch of the decision rule that determined the outcome.
enum class PriorBoostReason {
  useful_gain,      ///< The gain's interval lies above the threshold of a useful prior.
  negligible_gain,  ///< The gain is below the break-even point of NetREX and GENIE3.
  borderline_gain,  ///< The gain lies between those two.
  imprecise_gain,   ///< The gain's interval is too wide to decide.
  undefined_gain,   ///< Shuffling does not change the fit, or the baseline explains nothing.
  redundant_gain,   ///< The gain vanishes when genes with identical regulators count once.
  possibly_redundant_gain,  ///< It is no longer clearly useful when they count once.
  incomparable_networks,    ///< No cut-off is comparable.
  equal_misfit,             ///< The score's interval contains 0.
  conflicting_mrna_link,  ///< Only the network with the larger misfit has a significant mRNA link.
  lower_misfit,           ///< One network fits significantly better.
};

struct PriorBoostVerdict {
  PriorBoostOutcome outcome = PriorBoostOutcome::inconclusive;
  PriorBoostReason reason = PriorBoostReason::undefined_gain;
};

/// The result of `compute_mrna_link` for both sides of a comparison.
struct MrnaLinks {
  double network = 0;
  double baseline = 0;
};

/// Decides whether NetREX with a prior gives a better network than expression alone.
[[nodiscard]] PriorBoostVerdict classify_prior(const PriorGains& gains);

/// Decides whether a precomputed network is better than the baseline.
[[nodiscard]] PriorBoostVerdict classify_network(const PriorBoostScore& score,
                                                 const MrnaLinks& links);

}  // namespace regwire
