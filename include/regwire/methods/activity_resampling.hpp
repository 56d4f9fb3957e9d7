#pragma once

#include <functional>

#include "regwire/methods/nca.hpp"

namespace regwire {

/// Each TF's mean absolute correlation between `activities` and those on rewired networks.
/// @param refit returns the activities, as TFs x samples, for a network
/// @param rewire_probability the probability that an edge is moved to a random gene
[[nodiscard]] VectorD compute_activity_stability(
    const SparseMatrix& network, const MatrixD& activities,
    const std::function<MatrixD(const SparseMatrix&)>& refit, int repeat_count,
    double rewire_probability, const RunContext& run = {});

struct BootstrapErrors {
  MatrixD activities;    ///< Standard errors, as TFs x samples.
  VectorD strengths;     ///< Standard errors, in the storage order of the edges.
  VectorD sign_support;  ///< For each edge, the fraction of refits in which it keeps its sign.
};

/// The residual bootstrap of `fit`.
/// @param refit receives the fitted expression plus each gene's residuals, drawn with replacement
///     and inflated for the fitted parameters
/// @throws InputError if `fit` has no residual degrees of freedom
[[nodiscard]] BootstrapErrors bootstrap_nca(ConstMatrixDRef expression, const NcaFit& fit,
                                            const std::function<NcaFit(const MatrixD&)>& refit,
                                            int repeat_count, const RunContext& run = {});

}  // namespace regwire
