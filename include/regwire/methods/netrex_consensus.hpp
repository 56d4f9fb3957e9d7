#pragma once

#include <vector>

#include "regwire/methods/netrex.hpp"

namespace regwire {

struct ConsensusEdge {
  int gene = 0;
  int tf = 0;
  float merged_rank = 0;  ///< Smaller is better.
  float stability = 0;    ///< The fraction of fits that contain the edge.
};

/// One point of a grid of settings.
struct NetrexSetting {
  Sparsity sparsity;
  NetrexOptions options;
};

struct NetrexConsensus {
  std::vector<ConsensusEdge> edges;             ///< The union of all fits, best first.
  std::vector<std::vector<double>> objectives;  ///< Each fit's trace.
  int unconverged_fit_count = 0;
};

/// Fits each setting of `grid`, ranks each fit's edges by confidence, and merges the rankings.
/// @param expression, prior, gene_graph as for `fit_netrex`
/// @param bootstrap_count resamples of the samples per setting; 0 fits the samples once, unweighted
/// @throws UsageError if `grid` is empty or `bootstrap_count` is negative
[[nodiscard]] NetrexConsensus compute_netrex_consensus(
    ConstMatrixRef expression, const SparseMatrix& prior, const std::vector<NetrexSetting>& grid,
    int bootstrap_count, const RunContext& run = {}, const SparseMatrix& gene_graph = {});

/// Returns the symmetric genes x genes matrix of the correlations that exceed `threshold`.
/// In a clique of more than 100 genes, only each gene's 100 nearest are guaranteed to be retained.
/// @param expression genes x samples
[[nodiscard]] SparseMatrix build_correlation_graph(ConstMatrixRef expression, double threshold,
                                                   const RunContext& run = {});

}  // namespace regwire
