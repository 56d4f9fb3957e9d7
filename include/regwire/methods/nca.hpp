#pragma once

#include <optional>
#include <vector>

#include "regwire/methods/least_squares.hpp"

namespace regwire {

enum class NcaSolver {
  als,     ///< Alternating least squares: gNCA with `zeros`, and gNCAr with ridges.
  robust,  ///< ROBNCA: `als` with lower weights on samples with large residuals.
  fast,    ///< FastNCA: each TF's unit-norm strengths closest to the leading singular subspace.
  ninca,   ///< `fast` with a constraint on the strengths' signed sum instead of their norm.
  posnca,  ///< `ninca` with each strength constrained to its prior sign, or to be positive.
  nnnca,   ///< `posnca` with the L1 distance instead of the Euclidean one.
};

[[nodiscard]] constexpr bool is_iterative(NcaSolver solver) {
  return solver == NcaSolver::als || solver == NcaSolver::robust;
}

struct NcaOptions {
  NcaSolver solver = NcaSolver::als;
  double activity_ridge = 0;
  double strength_ridge = 0;
  int max_sweeps = 1000;  ///< Reaching it clears `NcaFit::converged`; it is not an error.
  /// Iteration stops when a sweep lowers the objective by less than this fraction of the
  /// expression's sum of squares. 0 runs exactly `max_sweeps`.
  double tolerance = 1e-8;
  bool momentum =
      true;          ///< Extrapolates the strengths between sweeps if that lowers the objective.
  int restarts = 0;  ///< Additional starts: first the prior's signs, then random strengths.
  /// ROBNCA's lambda. By default twice the median residual norm of an unweighted fit.
  std::optional<double> outlier_penalty{};
  std::vector<FixedZero> zeros{};  ///< For the iterative solvers only; without duplicates.
};

struct NcaFit {
  Strengths strengths;            ///< With the sparsity pattern of the network.
  MatrixD activities;             ///< TFs x samples.
  double residual_norm = 0;       ///< The Frobenius norm of expression - strengths * activities.
  VectorD sample_residuals;       ///< The residual norm of each sample.
  std::vector<double> objective;  ///< After the A-step of each sweep.
  bool converged = true;
  double outlier_penalty = 0;  ///< The value that ROBNCA used.

  /// Sets `sample_residuals` and `residual_norm` from `strengths` and `activities`.
  void update_residuals(ConstMatrixDRef expression);
};

/// Network component analysis (Liao et al. 2003): expression ~ strengths * activities. The fit is
/// unique only on an identifiable network. Its scale and signs are those of `normalise_factors`.
/// @param expression genes x samples
/// @param signs genes x TFs, with a stored 1, -1 or 0 (unknown) for each edge
/// @throws InputError if the row counts differ or a value is not finite
[[nodiscard]] NcaFit fit_nca(ConstMatrixDRef expression, const SparseMatrix& signs,
                             const NcaOptions& options = {}, const RunContext& run = {});

/// Alternates A-steps and S-steps, without normalising the result. For a fixed number of
/// unaccelerated sweeps, set `options.tolerance` to 0 and `options.momentum` to false.
/// @param initial_strengths genes x TFs
/// @throws InputError if the row counts differ or a value is not finite
[[nodiscard]] NcaFit alternate_least_squares(ConstMatrixDRef expression,
                                             const Strengths& initial_strengths,
                                             const NcaOptions& options = {},
                                             const RunContext& run = {});

/// The samples that ROBNCA down-weighted: those with a residual norm above half the penalty.
/// @param is_default_penalty the default penalty down-weights half of all samples, so a residual
///     must then also be 1.5 times the median, and three robust standard deviations above it
[[nodiscard]] std::vector<int> find_outlier_samples(const NcaFit& fit, bool is_default_penalty);

}  // namespace regwire
