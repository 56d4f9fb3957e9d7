#pragma once

#include "methods/infer/estimator.hpp"
#include "methods/infer/regulon_test.hpp"

namespace regwire::inference {

struct CalibratedScores {
  Matrix log_odds;  ///< Clusters x TFs, before `RegulonTest::run_discount`.
  RegulonTest regulon_test;
};

/// The log-odds of all pairs. A prior edge's combine the label-noise model and the rank model.
/// @return nothing if the rank model finds no signal, as for a mere bias to expressed genes
[[nodiscard]] std::optional<CalibratedScores> calibrate_log_odds(const Estimator& estimator,
                                                                 const GeneClusters& clusters,
                                                                 const RunContext& run);

/// Clusters x TFs, for a prior that cannot be evaluated or fails the test. Its edges get about the
/// probability `true_fraction`, in the order of their confidences.
[[nodiscard]] Matrix compute_prior_log_odds(const Labels& labels, double true_fraction);

}  // namespace regwire::inference
