#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "methods/activity/target_summation.hpp"
#include "regwire/preprocess/dataset.hpp"

// Passes over the samples of a dataset, whether its expression is dense or sparse.
namespace regwire {

/// Three times the sample count at which the default method's edge reweighting saturates.
inline constexpr Index max_streamed_training_samples = 600;

/// The samples that weights are fitted on: all, or an evenly spaced subset of streamed expression.
class TrainingSamples {
 public:
  explicit TrainingSamples(const Dataset& data);

  [[nodiscard]] const std::vector<int>& indices() const { return indices_; }
  [[nodiscard]] const Matrix& expression() const { return *expression_; }

 private:
  std::vector<int> indices_;
  std::shared_ptr<const Matrix> expression_;
};

/// Calls `task` on the run's threads for each block of samples, with the expression of all genes.
void for_each_sample_block(const Dataset& data, const RunContext& run,
                           const std::function<void(Index first, ConstMatrixRef block)>& task);

/// Maps a block of samples to a matrix with one column per sample. Both functions must be
/// thread-safe, and agree on equal values.
struct BlockScorer {
  Index row_count = 0;
  std::function<Matrix(ConstMatrixRef)> score_dense;
  std::function<Matrix(const SparseColumns&, const SampleCorrections&)> score_sparse;
};

/// Scores every sample in one pass. On a cluster, ranges of streamed samples go to the workers.
[[nodiscard]] Matrix score_sample_blocks(const Dataset& data, const BlockScorer& scorer,
                                         const RunContext& run);

/// `score_sample_blocks` for a method that needs only the sums of `map`'s weights.
/// @param score_sums returns `row_count` x the block's samples
[[nodiscard]] Matrix score_sample_sums(const Dataset& data, const ActivityMap& map, Index row_count,
                                       const std::function<Matrix(const SampleSums&)>& score_sums,
                                       const RunContext& run);

/// The activities of every sample or cell, centred if `baseline` is the mean.
[[nodiscard]] Matrix apply_activity_map(const Dataset& data, const ActivityMap& map,
                                        Baseline baseline, const RunContext& run);

}  // namespace regwire
