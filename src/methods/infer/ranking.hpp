#pragma once

#include "methods/infer/training.hpp"

// The ranking adds evidence that is useful for ordering uncertain pairs, but that cannot be
// calibrated or does not come from these samples. It never changes a probability.
namespace regwire::inference {

/// Rows x columns: `log_odds` plus collaborative filtering, responsiveness, the regulon cosine and
/// the TF's mRNA.
/// @param log_odds rows x columns, calibrated
[[nodiscard]] Matrix compute_model_ranking(const Problem& problem, const TrainedModel& trained,
                                           const Matrix& log_odds, const RunContext& run);

/// Rows x columns, without a model: the TF's mRNA, and the prior with a weight that falls with
/// `sample_count`, since a test on few samples says little against it.
[[nodiscard]] Matrix compute_fallback_ranking(const Problem& problem, Index sample_count,
                                              const RunContext& run);

/// Converts `ranking` to the final scores, in place. A pair with nonnegative `log_odds` gets those;
/// every other pair gets a negative score, in the order of `ranking`.
void merge_scores(const Matrix& log_odds, Matrix& ranking, const RunContext& run);

}  // namespace regwire::inference
