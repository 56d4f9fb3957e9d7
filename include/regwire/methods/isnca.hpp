#pragma once

#include <vector>

#include "regwire/methods/nca.hpp"

namespace regwire {

enum class IsncaOrder {
  sequential,    ///< Gauss-Seidel updates. With ALS the residual norm never increases.
  simultaneous,  ///< Jacobi updates from the previous round, as published.
};

struct IsncaOptions {
  IsncaOrder order = IsncaOrder::sequential;
  double attenuation = 1;  ///< Delta: the fraction of the other TFs' signal that is subtracted.
  int ramp = 0;            ///< The number of rounds over which `attenuation` is reached from 0.
  int max_rounds = 100;
  /// Iteration stops when the residual norm changes by less than this fraction of the expression's.
  double tolerance = 1e-5;
  int sweeps_per_round = 5;  ///< For the iterative solvers, which continue from the previous round.
};

/// Iterative sub-network component analysis (Jayavelu et al. 2015). Each sub-network is fitted to
/// its targets' expression minus the signal of the TFs outside it.
/// @param expression genes x samples
/// @param signs as in `fit_nca`
/// @param subnetwork_tfs each sub-network's TFs, in ascending order; a TF may be in several
/// @return the round with the lowest residual norm; `objective` has each round's residual norm
/// @throws InputError if there is no sub-network or the row counts differ
[[nodiscard]] NcaFit fit_isnca(ConstMatrixDRef expression, const SparseMatrix& signs,
                               const std::vector<std::vector<int>>& subnetwork_tfs,
                               const NcaOptions& solver_options = {},
                               const IsncaOptions& options = {}, const RunContext& run = {});

}  // namespace regwire
