#pragma once

#include <optional>

#include "regwire/methods/least_squares.hpp"

namespace regwire {

/// The sums over the genes from which the linear methods score a block of samples.
struct SampleSums {
  MatrixD target_sums;    ///< TFs x samples: weights' * (expression - offset).
  VectorD offsets;        ///< For each sample, as in `ActivityMap`.
  VectorD squared_norms;  ///< Of each sample's expression.
};

/// A linear map from a sample's expression x to TF activities: mixing * weights' * (x - offset),
/// where the scalar offset is `offset_weights`' * x. Only `mixing` is dense, so that any number of
/// samples can be streamed through it.
struct ActivityMap {
  Strengths weights;       ///< Genes x TFs.
  MatrixD mixing;          ///< TFs x TFs; empty for the identity.
  VectorD offset_weights;  ///< One per gene, summing to 1; empty for an offset of 0.

  /// @param expression genes x samples
  /// @return TFs x samples
  [[nodiscard]] MatrixD apply(ConstMatrixRef expression, const RunContext& run) const;

  /// Reverses the sign of the activity of each TF whose entry of `signs` is -1.
  void flip_signs(const VectorD& signs);

  /// For each edge, the change in its TF's activity per unit of the target's expression.
  [[nodiscard]] Strengths compute_coefficients() const;
};

/// The map to the least-squares activities for fixed `strengths`.
[[nodiscard]] ActivityMap make_least_squares_map(const Strengths& strengths);

/// The expression at which all activities are zero.
enum class Baseline {
  zero,  ///< The values are fold changes, or otherwise already centred.
  mean,  ///< The mean over the samples.
};

struct AdaptiveOptions {
  /// Near 0, TFs with shared targets compete as in MLM. Larger values approach ULM.
  double ridge = 1.5;
  int reweighting_rounds = 2;  ///< 0 uses the prior's weights unchanged.
  /// Whether each sample has its own perturbation. Detected from the kurtosis if not set.
  std::optional<bool> is_screen{};
};

/// The genes' responses in a perturbation screen, as genes x samples, after the principal
/// components that many samples share have been damped. Each sample has a mean square of 1.
struct ScreenResponses {
  Matrix signed_response;
  Matrix size;  ///< The excess of the absolute responses over their expected values.
};

/// The definition of `ScreenResponses::size`.
enum class ResponseSizeModel {
  additive,        ///< Centred by gene and by sample. Runs of format version 1 store weights on it.
  multiplicative,  ///< Pearson residuals of a gene x sample model, with noise components damped.
};

struct AdaptiveFit {
  /// Applies to the expression, or in a screen to `ScreenResponses::signed_response`.
  ActivityMap map;
  VectorD gene_scales;  ///< The factors that down-weight high-variance genes.
  double kurtosis = 0;  ///< The mean over the TFs; 3 for normally distributed activities.
  bool is_screen = false;
  /// TFs x samples. Set only in a screen, where activities are not linear in the expression.
  MatrixD screen_activities;
  /// Each edge's weight on `ScreenResponses::size`. Set only in a screen.
  Strengths size_weights;
};

/// The default estimator: a ridge regression of each sample on the network, with high-variance
/// genes scaled down and each edge reweighted by its target's correlation with the TF's other
/// targets.
/// The activity of a TF with fewer than five targets is shrunk in proportion.
/// @param expression genes x samples
/// @param network genes x TFs: each edge's sign times its confidence. A TF without edges gets 0.
/// @throws InputError if `expression` is empty or the row counts differ
[[nodiscard]] AdaptiveFit fit_adaptive_activities(ConstMatrixRef expression,
                                                  const Strengths& network, Baseline baseline,
                                                  const AdaptiveOptions& options = {},
                                                  const RunContext& run = {});

/// The matrices from which `fit_adaptive_activities` computes the activities of a screen.
[[nodiscard]] ScreenResponses compute_screen_responses(
    ConstMatrixRef expression, Baseline baseline, const RunContext& run = {},
    ResponseSizeModel size_model = ResponseSizeModel::multiplicative);

}  // namespace regwire
