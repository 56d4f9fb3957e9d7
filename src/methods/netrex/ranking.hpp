#pragma once

#include <vector>

#include "regwire/methods/netrex_consensus.hpp"

namespace regwire::netrex_detail {

/// Each edge's confidence B (rows, in the order of `fit.strengths`) under each row of
/// `sample_weights` (columns): the fraction of its gene's residual sum of squares that the edge
/// removes.
[[nodiscard]] Matrix compute_edge_confidences(ConstMatrixRef expression, const NetrexFit& fit,
                                              ConstMatrixRef sample_weights, const RunContext& run);

/// The fit's edges, best first, by their mean rank over the columns of `confidences`.
[[nodiscard]] std::vector<ConsensusEdge> rank_edges(const SparseMatrix& strengths,
                                                    const Matrix& confidences);

/// Merges rankings of different edges. An edge that a list lacks takes the mean of the unused
/// ranks, and the sum of ranks is divided by the number of lists that contain the edge, which
/// penalises rare edges a second time.
[[nodiscard]] std::vector<ConsensusEdge> merge_rankings(
    const std::vector<std::vector<ConsensusEdge>>& lists);

}  // namespace regwire::netrex_detail
