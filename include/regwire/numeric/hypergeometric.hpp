#pragma once

#include "regwire/core/types.hpp"

namespace regwire {

/// The counts of an over-representation test: two subsets of a population, and their intersection.
struct OverlapCounts {
  Index population_count = 0;
  Index marked_count = 0;
  Index selected_count = 0;
  Index overlap_count = 0;  ///< Items that are both marked and selected.
};

/// -log10 P(X >= `overlap_count`) for a hypergeometric X. The tail is summed in log space, so the
/// score does not saturate.
[[nodiscard]] double compute_hypergeometric_score(const OverlapCounts& counts);

/// `overlap_count` divided by its expected value under random selection; NaN if that is 0.
[[nodiscard]] double compute_fold_enrichment(const OverlapCounts& counts);

}  // namespace regwire
