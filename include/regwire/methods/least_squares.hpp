#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

// The least-squares steps of the model expression ~ strengths * activities (E ~ S A) on a fixed
// network. Expression is genes x samples, and activities are TFs x samples.
namespace regwire {

/// Genes x TFs, in compressed storage. A stored entry is an edge.
using Strengths = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// An activity that is constrained to zero, such as a TF's in its own knock-out.
struct FixedZero {
  int tf = 0;
  int sample = 0;
};

/// The zeros of `tfs`, each with its TF replaced by its index in `tfs`.
/// @param tfs in ascending order
[[nodiscard]] std::vector<FixedZero> select_zeros(const std::vector<FixedZero>& zeros,
                                                  const std::vector<int>& tfs);

/// -1 for each negative entry of `signs`, and 1 for every other stored entry.
[[nodiscard]] Strengths make_unit_strengths(const SparseMatrix& signs);

/// The rows `genes` and the columns `tfs` of `network`.
/// @param tfs in ascending order
[[nodiscard]] SparseMatrix extract_subnetwork(const SparseMatrix& network,
                                              const std::vector<int>& genes,
                                              const std::vector<int>& tfs);

/// The genes with an edge from at least one of `tfs`, in ascending order.
[[nodiscard]] std::vector<int> find_targets(const SparseMatrix& network,
                                            const std::vector<int>& tfs);

/// The genes with at least one edge, in ascending order.
[[nodiscard]] std::vector<int> find_targets(const SparseMatrix& network);

/// S'E: each TF's weighted sum of its targets' expression.
[[nodiscard]] MatrixD compute_target_sums(ConstMatrixDRef expression, const Strengths& strengths,
                                          const RunContext& run);
[[nodiscard]] MatrixD compute_target_sums(ConstMatrixRef expression, const Strengths& strengths,
                                          const RunContext& run);

/// S'S + ridge I.
[[nodiscard]] MatrixD compute_regulon_gram(const Strengths& strengths, double ridge = 0);

/// The A-step: the least-squares activities for fixed strengths.
/// @param gram from `compute_regulon_gram`
/// @param compute_target_sums from `compute_target_sums`
/// @param zeros the activities that are constrained to zero
[[nodiscard]] MatrixD solve_activities(const MatrixD& gram, const MatrixD& target_sums,
                                       const std::vector<FixedZero>& zeros = {});

/// The S-step: replaces the stored entries of `strengths` by each gene's ridge regression on the
/// activities of its TFs.
/// @param sample_weights one per sample, or empty for equal weights
void fit_strengths(Strengths& strengths, ConstMatrixDRef expression, const MatrixD& activities,
                   double ridge, const VectorD& sample_weights, const RunContext& run);

/// The squared norm of each column of E - S A.
[[nodiscard]] VectorD compute_squared_residuals(ConstMatrixDRef expression,
                                                const Strengths& strengths,
                                                const MatrixD& activities);

/// Scales each TF to a mean absolute strength of 1 without changing S A. Its orientation is the one
/// that agrees with `signs`, or else the one with more positive than negative strengths.
/// @param signs 1, -1 or 0 (unknown), with the sparsity pattern of `strengths`
void normalise_factors(Strengths& strengths, MatrixD& activities, const SparseMatrix& signs);

}  // namespace regwire
