#pragma once

#include <vector>

#include "regwire/methods/activity.hpp"

// Statistics that relate estimated activities to the expression of their targets.
namespace regwire {

/// The rows `genes` of `expression`, centred if `baseline` is the mean.
[[nodiscard]] MatrixD select_relative_expression(const Matrix& expression,
                                                 const std::vector<int>& genes, Baseline baseline);

/// Subtracts each row's mean.
void centre_activities(Matrix& activities, const RunContext& run);

/// Replaces the stored entries of `strengths` by each gene's ridge regression on its TFs'
/// activities, with the ridge applied to standardised activities. Both matrices must have centred
/// rows.
void regress_targets(Strengths& strengths, const MatrixD& expression, const MatrixD& activities,
                     const RunContext& run);

/// Each edge's absolute strength when its target and its TF's activity have unit norm.
[[nodiscard]] std::vector<float> compute_standardised_strengths(const Strengths& strengths,
                                                                const MatrixD& expression,
                                                                const MatrixD& activities);

/// The fraction of its targets' sum of squares that each TF's activity explains on its own; NaN for
/// a TF without edges. `DenseMatrix` is `Matrix` or `MatrixD`.
/// @param edges row indices into `expression` and `activities`
template <typename DenseMatrix>
[[nodiscard]] std::vector<float> compute_variance_explained(const DenseMatrix& expression,
                                                            const DenseMatrix& activities,
                                                            const std::vector<GeneTfPair>& edges);

/// The smallest singular value of `activities` over the largest, with each row at unit norm.
[[nodiscard]] double compute_activity_independence(const MatrixD& activities);

/// For each row, the other rows with an absolute correlation of at least `min_correlation`, in
/// descending order of it.
[[nodiscard]] std::vector<std::vector<int>> find_correlated_rows(Matrix rows,
                                                                 double min_correlation,
                                                                 const RunContext& run);

}  // namespace regwire
