#pragma once

#include "regwire/evaluation/options.hpp"
#include "regwire/io/network.hpp"

namespace regwire {

/// A network whose edges are in rank order, best first.
struct Ranking : Network {
  RankBy rank_by = RankBy::none;

  /// A non-increasing function of `edge_index`. Edges with equal keys are tied.
  [[nodiscard]] double get_rank_key(std::size_t edge_index) const {
    if (rank_by == RankBy::none) return 0;
    if (rank_by == RankBy::rows) return -static_cast<double>(edge_index);
    return edges[edge_index].confidence;
  }
};

/// `score` if the edges have distinct confidences. An edge list without values is ranked by `rows`,
/// unless its rows are grouped by TF or by gene.
[[nodiscard]] RankBy detect_rank_by(const Network& network);

/// Sorts the edges by descending confidence if `rank_by` is `score`.
[[nodiscard]] Ranking rank_network(Network network, RankBy rank_by);

/// Ranks a prior by its confidences, if it has any, and never by its row order.
[[nodiscard]] Ranking rank_prior(Network prior);

}  // namespace regwire
