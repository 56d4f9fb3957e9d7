#pragma once

#include "methods/infer/edge_attributes.hpp"
#include "methods/infer/prior_test.hpp"

namespace regwire::inference {

/// The model that is fitted to one set of labels. It refers to the `GeneClusters` of the fit.
struct Estimator {
  const Labels* labels = nullptr;
  FeatureExtractor extractor;
  Margins margins;
  TrainingSet training_set{};
  LabelNoiseModel model{};
  Vector cross_fitted_evidence{};  ///< Per training pair.
  PriorTest test{};
  std::vector<TfEffect> tf_effects{};
  /// Per edge: what its label, confidence and sign add to the log-odds.
  Vector label_log_ratios{};
  EdgeReliability reliability{};  ///< Its shifts are 0 unless `has_varying_attributes`.
  /// Fitted on the TF's mRNA alone, and only if a TF has no prior edges. It scores those TFs.
  LabelNoiseModel mrna_model{};
};

/// @param clusters must outlive the result, unchanged
[[nodiscard]] Estimator fit_estimator(const GeneClusters& clusters, const RunContext& run);

/// Tests the edges of the prior `source` alone.
[[nodiscard]] PriorTest test_source(const Estimator& estimator, Index source,
                                    const RunContext& run);

/// Clusters x TFs: the log-odds that each pair would have if it were not in the prior.
[[nodiscard]] Matrix predict_unlabelled_log_odds(const Estimator& estimator, const RunContext& run);

/// What being in the prior adds to the unlabelled log-odds of `edge`.
[[nodiscard]] float compute_label_gain(const Estimator& estimator, Index edge);

/// Splits the log-odds of `pairs`, whose `gene` is a cluster, into terms that sum to them.
[[nodiscard]] EdgeEvidence decompose_log_odds(const Estimator& estimator,
                                              const std::vector<InferredEdge>& pairs,
                                              const RunContext& run);

/// The column names of `decompose_log_odds`.
[[nodiscard]] Names list_evidence_terms();

}  // namespace regwire::inference
