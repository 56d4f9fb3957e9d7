#pragma once

#include <optional>

#include "commands/common/activity_tables.hpp"
#include "commands/common/sample_blocks.hpp"
#include "regwire/methods/activity_scores.hpp"

namespace regwire {

/// The default method's activities of every TF of `data`, in every sample or cell, oriented by
/// `data.tf_roles`.
/// @param network genes x TFs: each edge's sign times its confidence. Only the ratios within a TF
///   matter. A TF without edges gets zeros.
/// @param baseline `choose_baseline` if not set
[[nodiscard]] ActivityScores estimate_default_activities(
    const Dataset& data, const TrainingSamples& training, const SparseMatrix& network,
    AdaptiveOptions options, std::optional<Baseline> baseline, const RunContext& run);

/// The same with the default options.
[[nodiscard]] ActivityScores estimate_default_activities(const Dataset& data,
                                                         const SparseMatrix& network,
                                                         const RunContext& run);

}  // namespace regwire
