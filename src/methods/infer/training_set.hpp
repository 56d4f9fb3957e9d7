#pragma once

#include <functional>
#include <vector>

#include "methods/infer/feature_extractor.hpp"

namespace regwire::inference {

/// The prior's row and column totals. `in_prior` removes the pair itself from them.
class Margins {
 public:
  explicit Margins(const GeneClusters& clusters);

  /// The fraction of labelled pairs that are in the prior.
  [[nodiscard]] double density() const { return density_; }
  /// The regulon's size divided by the mean size.
  [[nodiscard]] float get_relative_size(int tf, bool in_prior) const {
    return (sizes_[tf] - in_prior) / mean_size_;
  }
  [[nodiscard]] float get_log_size(int tf, bool in_prior) const { return log_sizes_(tf, in_prior); }
  /// The row's relative rate of prior edges: its posterior mean in a gamma-Poisson model. It counts
  /// the pair itself, since a row is labelled only if it has an edge.
  [[nodiscard]] float get_propensity(int row) const { return propensities_[row]; }
  [[nodiscard]] bool has_targets(int tf) const { return sizes_[tf] > 0; }

 private:
  std::vector<int> sizes_;
  Vector propensities_;
  Matrix log_sizes_;
  double density_ = 0;
  float mean_size_ = 0;
};

struct TrainingPair {
  int row = 0;
  int tf = 0;
  int edge = -1;     ///< Its index in the labels, or -1 if it is not in the prior.
  float weight = 1;  ///< The inverse of its sampling probability.

  [[nodiscard]] bool is_in_prior() const { return edge >= 0; }
};

using PairPredicate = std::function<bool(const TrainingPair&)>;

/// Every prior edge and a sample of the other labelled pairs, grouped by TF. A TF without prior
/// edges has no pairs.
struct TrainingSet {
  std::vector<TrainingPair> pairs;
  std::vector<Index> tf_offsets;  ///< The pairs of TF t are [tf_offsets[t], tf_offsets[t + 1]).
  Matrix features;                ///< Pairs x features, minus `means` and times `scales`.
  Vector means;
  Vector scales;

  [[nodiscard]] Index size() const { return std::ssize(pairs); }
  [[nodiscard]] Index tf_count() const { return std::ssize(tf_offsets) - 1; }
};

[[nodiscard]] TrainingSet sample_training_set(const FeatureExtractor& extractor,
                                              const Labels& labels, const Margins& margins,
                                              const RunContext& run);

}  // namespace regwire::inference
