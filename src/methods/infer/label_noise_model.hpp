#pragma once

#include <bitset>

#include "methods/infer/hyperparameters.hpp"
#include "methods/infer/training_set.hpp"

namespace regwire::inference {

/// A pair is a real edge with probability r = logistic(evidence + baseline). With the false
/// positive rate a and the sensitivity s, P(in prior) = a + (1 - a) * s * r.
struct LabelNoiseModel {
  /// Of the standardised features; their sum of products is the evidence.
  Vector coefficients = Vector::Constant(feature_count, hyperparameters.model.initial_coefficient);
  std::bitset<feature_count> is_feature_excluded{};  ///< A fit holds these coefficients at 0.
  float size_slope = 1;  ///< Of the baseline, in the logarithm of the regulon's size.
  float intercept = 0;
  float sensitivity_log_odds = 0;
  /// Of the fraction of false positives that are uniform over TFs; the others are in proportion to
  /// the regulon's size.
  float uniform_error_log_odds = 0;
  /// Of the prior's edges. Fixed during a fit: otherwise regulon sizes could explain any prior.
  float true_fraction = 0.5F;
  bool converged = false;

  [[nodiscard]] float get_sensitivity() const;
  [[nodiscard]] float get_baseline(const Margins& margins, int tf, bool in_prior) const {
    return intercept + size_slope * margins.get_log_size(tf, in_prior);
  }
  [[nodiscard]] float get_false_positive_rate(const Margins& margins, int row, int tf,
                                              bool in_prior) const;
};

/// Maximises the penalised likelihood of the labels, starting from `initial`.
/// @param is_included selects the pairs to fit; all if empty
[[nodiscard]] LabelNoiseModel fit_label_noise_model(const TrainingSet& set, const Margins& margins,
                                                    LabelNoiseModel initial, const RunContext& run,
                                                    const PairPredicate& is_included = {});

/// One TF's deviation from the shared model, since the quality of a prior differs between TFs.
struct TfEffect {
  float offset = 0;
  float slope = 1;  ///< The TF's pairs have the evidence `offset + slope * shared evidence`.
  float false_positive_factor = 1;
};

[[nodiscard]] std::vector<TfEffect> fit_tf_effects(const TrainingSet& set, const Margins& margins,
                                                   const LabelNoiseModel& model,
                                                   const RunContext& run);

/// The log-likelihood ratio, real against not real, of a pair being in the prior.
[[nodiscard]] float compute_label_log_ratio(float sensitivity, float false_positive_rate);

}  // namespace regwire::inference
