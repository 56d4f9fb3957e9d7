#pragma once

#include "methods/infer/labels.hpp"

// The evidence in an edge's source, confidence and sign.
namespace regwire::inference {

/// Whether edges differ in their sources or confidences.
[[nodiscard]] bool has_varying_attributes(const Labels& labels);

struct EdgeReliability {
  Vector true_fraction{};   ///< Per edge: among the edges with the same sources and confidences.
  Vector log_odds_shift{};  ///< That fraction relative to the whole prior's.
};

/// Regresses the true fraction on sources and confidences. Redundant priors share one effect.
/// @param log_odds one per edge, without these attributes
[[nodiscard]] EdgeReliability fit_edge_reliability(const Labels& labels, const Vector& log_odds);

/// The log-likelihood ratio of each edge's sign. A real edge's sign agrees with its cosine; a false
/// edge's is drawn from its TF's signs.
/// @param cosines per edge, with the oriented centroid of the regulon
/// @param log_odds per edge, without the sign
[[nodiscard]] Vector compute_sign_log_ratios(const Labels& labels, const Vector& cosines,
                                             const Vector& log_odds);

}  // namespace regwire::inference
