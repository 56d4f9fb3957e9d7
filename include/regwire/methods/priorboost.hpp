#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// Edges as (gene, TF, score), best first, each pair once.
using RankedNetwork = std::vector<Triplet>;

/// Returns the first `max_edge_count` edges of `network` as a genes x TFs matrix of ones.
[[nodiscard]] SparseMatrix select_top_edges(const RankedNetwork& network, Index max_edge_count,
                                            Index gene_count, Index tf_count);

/// A point estimate with its 95% interval.
struct BoostEstimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

enum class MisfitKind {
  unsquared,  ///< The norm of the residuals, as in the authors' program.
  squared,    ///< Its square, as in their paper.
};

/// The residuals of both networks when each is truncated to `edge_count` edges.
struct MisfitCutoff {
  Index edge_count = 0;
  double network = 0;
  double baseline = 0;
  double gene_overlap = 0;  ///< The Jaccard index of the genes that the two networks cover.
  double tf_overlap = 0;    ///< The same for their TFs.

  [[nodiscard]] bool is_comparable() const { return gene_overlap > 0.5 && tf_overlap > 0.5; }
};

struct PriorBoostScore {
  /// The mean of the baseline's misfit minus the network's, over the comparable cut-offs, or over
  /// all if none is comparable. The interval is a jackknife over the samples.
  BoostEstimate score;
  std::vector<MisfitCutoff> cutoffs;
};

/// Returns the edge counts at which two networks are compared.
/// @param edge_count the size of the smaller network
[[nodiscard]] std::vector<Index> list_priorboost_cutoffs(Index edge_count);

/// PriorBoost (Wang et al. 2018): how much better the best edges of `network` fit the expression
/// than equally many of `baseline`.
/// @param expression genes x samples, already scaled
/// @param tf_count an upper bound on the TF indices of both networks
/// @throws InputError if a network is empty or there are fewer than 2 samples
[[nodiscard]] PriorBoostScore compute_priorboost_score(ConstMatrixRef expression, Index tf_count,
                                                       const RankedNetwork& network,
                                                       const RankedNetwork& baseline,
                                                       MisfitKind kind = MisfitKind::unsquared,
                                                       const RunContext& run = {});

}  // namespace regwire
