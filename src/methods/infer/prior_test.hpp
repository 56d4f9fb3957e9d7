#pragma once

#include "methods/infer/label_noise_model.hpp"

namespace regwire::inference {

/// The outcome of ranking a set of edges among the other pairs of the same TFs, which is
/// independent of regulon sizes and gene degrees.
struct PriorTest {
  bool is_significant = false;
  bool has_positive_trend = false;  ///< A much weaker criterion, which confirms the direction.
  double detectable_fraction = 0;   ///< Of the edges that rank higher than random pairs.
};

/// Each pair's evidence under a model that was fitted without it. An in-sample fit would find some
/// support for any prior.
[[nodiscard]] Vector compute_cross_fitted_evidence(const TrainingSet& set, const Margins& margins,
                                                   const LabelNoiseModel& model,
                                                   const RunContext& run);

/// @param statistics one per pair of `set`; larger values suggest an edge
[[nodiscard]] PriorTest test_edges(const TrainingSet& set, const Margins& margins,
                                   const Vector& statistics, const PairPredicate& is_tested,
                                   const RunContext& run);

}  // namespace regwire::inference
