#pragma once

#include "commands/prior/prior_edges.hpp"

namespace regwire {

/// `edges.tsv`.
[[nodiscard]] Table make_prior_edge_table(const PriorEdges& prior, const Names& genes);

/// `sites.tsv`: the best site of each edge, in the order of the edges.
[[nodiscard]] Table make_site_table(const PriorEdges& prior, const Names& genes,
                                    const std::vector<MotifRecord>& motifs,
                                    const SearchSpace& space, const Names& chromosomes);

/// `motifs.tsv`: the frequencies of each TF's motif that has the most edges, one row per position.
[[nodiscard]] Table make_motif_table(const PriorEdges& prior,
                                     const std::vector<MotifRecord>& motifs);

}  // namespace regwire
