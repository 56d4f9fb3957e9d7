#pragma once

#include "commands/common/sample_blocks.hpp"
#include "regwire/methods/activity_scores.hpp"

namespace regwire {

/// For each TF, 1 if its activity follows the signs of `scores.prior_weights`, and -1 if its role
/// has reversed it.
[[nodiscard]] VectorD get_prior_orientations(const ActivityScores& scores);

/// The p-values, as TFs x samples, of the default method's activities: in each sample, whether the
/// TF's targets in the prior moved more than other genes of similar expression level. The value is
/// 1 if they moved against the activity, and NaN for a TF with too few targets.
[[nodiscard]] Matrix test_default_activities(const Dataset& data, const TrainingSamples& training,
                                             const ActivityScores& scores, const RunContext& run);

}  // namespace regwire
