#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// The budget form: the maximum edge counts inside (`keep`) and outside (`add`) the prior.
struct EdgeBudgets {
  Index keep = 0;
  Index add = 0;

  /// Retains `keep_fraction` of the prior's edges, with `total_ratio` times its edge count in all.
  [[nodiscard]] static EdgeBudgets from_shares(Index prior_edge_count, double keep_fraction,
                                               double total_ratio);
};

enum class Penalty { l0, l1 };

/// The price form: an edge costs `edge - change` inside the prior and `edge + change` outside it.
struct EdgePrices {
  double edge = 0;                ///< Eta.
  double change = 0;              ///< Lambda, at most `edge`. 0 gives the no-prior variant.
  Penalty penalty = Penalty::l0;  ///< With `l1` the price is per unit of strength.
};

using Sparsity = std::variant<EdgeBudgets, EdgePrices>;

enum class NetrexSolver { block, palm };

struct NetrexOptions {
  NetrexSolver solver = NetrexSolver::block;
  double graph_weight = 1;      ///< Kappa. Penalises differences between similar genes' strengths.
  double strength_ridge = 0.4;  ///< Xi. Larger lets TFs with similar activities share a target.
  double activity_ridge = 1;    ///< Mu. Larger keeps activities off their bound.
  std::optional<double> strength_bound;  ///< If unset, the largest absolute expression value.
  std::optional<double> activity_bound;  ///< Likewise.
  int start_sweeps = 1;                  ///< Unconstrained sweeps of PALM's initialisation.
  std::optional<int> max_iterations;     ///< If unset, 100 for `block` and 1000 for `palm`.
  std::optional<double> tolerance;       ///< The relative decrease below which iteration stops.
  /// A consensus ranks a fit's edges by their mean rank on this many resamples; with 0, on all
  /// samples.
  int ranking_resamples = 0;
};

struct NetrexFit {
  SparseMatrix strengths;         ///< Genes x TFs.
  Matrix activities;              ///< TFs x samples.
  std::vector<double> objective;  ///< From the first iterate within the budgets on.
  bool converged = false;
};

/// One NetREX fit (Wang et al. 2018): expression ~ strengths * activities, on a pattern that may
/// depart from the prior's.
/// @param expression genes x samples, already scaled
/// @param prior genes x TFs; its values are the initial strengths, normally 1
/// @param gene_graph symmetric genes x genes similarities, or empty
/// @param sample_weights one weight per sample, such as bootstrap counts, or empty
/// @throws UsageError if `sparsity` or `options` is out of range
/// @throws InputError if the shapes disagree or a value is not finite
[[nodiscard]] NetrexFit fit_netrex(ConstMatrixRef expression, const SparseMatrix& prior,
                                   const Sparsity& sparsity, const NetrexOptions& options = {},
                                   const RunContext& run = {}, const SparseMatrix& gene_graph = {},
                                   const Vector& sample_weights = {});

}  // namespace regwire
