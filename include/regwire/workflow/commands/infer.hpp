#pragma once

#include <optional>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/methods/activity_scores.hpp"
#include "regwire/methods/infer.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Gene and TF indices refer to `Dataset::genes` and `Dataset::tfs`.
struct InferResult {
  InferredNetwork network;
  std::optional<Reduction> reduction;  ///< Set if the samples were reduced for the fit.
  ActivityScores activities;           ///< From `network.weighted_network`.
  EdgeWeights weights{};               ///< One per edge of `network.edges`.
  /// Per TF: the fraction of its confident targets' variance that its activity explains, or NaN.
  std::vector<float> variance_explained{};
  Names correlated_tfs{};  ///< Per TF: the TFs with almost the same activity, comma-separated.
};

/// Infers the network, the activities and the edge weights of a preprocessed dataset.
/// @param data from `preprocess`, with at least one prior
/// @param dependent_priors the indices of the priors that were inferred from the same samples
/// @throws InputError if the priors have no edges
[[nodiscard]] InferResult fit_infer(const Dataset& data, const InferOptions& options = {},
                                    const RunContext& run = {},
                                    const std::vector<int>& dependent_priors = {});

struct InferRequest {
  InputOptions input;
  InferOptions network;
};

/// `regwire infer`: `preprocess`, `fit_infer`, and the tables of a run directory.
[[nodiscard]] Result infer(InferRequest request, const RunContext& run = {});

}  // namespace regwire
