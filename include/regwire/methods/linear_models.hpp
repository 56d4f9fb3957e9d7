#pragma once

#include "regwire/methods/activity.hpp"

namespace regwire {

struct LinearScores {
  Matrix t_values;  ///< TFs x samples, with `LinearModel::degrees_of_freedom`.
  /// For each sample, the factor from `LinearModel::make_map` to the t-values. For ULM it is a
  /// first-order approximation.
  Vector sample_scales;
};

/// The linear models of decoupler (Badia-i-Mompel et al. 2022): each sample's expression regressed
/// over all genes, with an intercept, on one TF's weights at a time (ULM) or on all at once (MLM).
class LinearModel {
 public:
  /// @param network genes x TFs
  /// @param is_multivariate MLM if true, and ULM if false
  /// @throws InputError if there are too few genes for one residual degree of freedom
  LinearModel(const Strengths& network, bool is_multivariate);

  /// @param expression genes x any block of samples
  [[nodiscard]] LinearScores score_samples(ConstMatrixRef expression) const;

  /// @param sums with the weights and offset weights of `make_map`
  [[nodiscard]] LinearScores score_sums(const SampleSums& sums) const;

  /// The map to the coefficients, each divided by its standard error at a residual variance of 1.
  [[nodiscard]] ActivityMap make_map() const;
  [[nodiscard]] double degrees_of_freedom() const { return degrees_of_freedom_; }

 private:
  Strengths weights_;                ///< Each TF's column has unit norm after centring.
  MatrixD inverse_correlations_;     ///< Of the columns of `weights_`; empty for ULM.
  VectorD inverse_standard_errors_;  ///< 0 for a TF whose column is constant.
  double degrees_of_freedom_ = 0;
};

}  // namespace regwire
