#pragma once

#include <limits>
#include <string>
#include <vector>

#include "evaluation/ranking.hpp"
#include "numeric/ranking_scores.hpp"
#include "regwire/numeric/hypergeometric.hpp"

namespace regwire {

/// A target of one TF in a ranking.
struct RankedTarget {
  int gene = 0;  ///< An index into the background genes.
  double rank_key = 0;
  Index better_regulator_count = 0;  ///< The gene's regulators that rank strictly above the TF.
};

/// The targets of `tf` among the background `genes`, best first; empty if `ranking` lacks `tf`.
[[nodiscard]] std::vector<RankedTarget> find_ranked_targets(const Ranking& ranking,
                                                            const std::string& tf,
                                                            const Names& genes);

/// Counts the overlap with a reference set of the targets that have the TF among their best `top_k`
/// regulators.
/// @param is_reference one flag per background gene
[[nodiscard]] OverlapCounts count_target_overlap(
    const std::vector<RankedTarget>& targets, const std::vector<bool>& is_reference,
    double top_k = std::numeric_limits<double>::infinity());

/// Accumulates `targets` as a ranking of the background genes, with the reference as positives.
[[nodiscard]] RankingAccumulator accumulate_targets(const std::vector<RankedTarget>& targets,
                                                    const std::vector<bool>& is_reference);

}  // namespace regwire
