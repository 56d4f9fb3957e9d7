#pragma once

#include <vector>

#include "commands/prior/search_space.hpp"

namespace regwire {

struct PriorEdge {
  int tf = 0;
  int gene = 0;
  float score = 0;
  int motif = -1;  ///< With the members below, only for an edge from a motif.
  int segment = 0;
  MotifSite site{};
};

struct PriorEdges {
  Names tfs;
  std::vector<PriorEdge> edges;  ///< Best first.
};

/// A TF with several motifs takes, for each gene, the best of their scores.
/// @param motif_tfs the TFs of each motif
[[nodiscard]] PriorEdges compute_motif_edges(const std::vector<MotifRecord>& motifs,
                                             const std::vector<Names>& motif_tfs,
                                             const SearchSpace& space, int target_count,
                                             const RunContext& run);

/// An edge's score is the sum of the weights of the TF's peaks for the gene.
/// @param peak_chromosomes the result of `match_peak_chromosomes`
[[nodiscard]] PriorEdges compute_chip_edges(const std::vector<Peak>& peaks,
                                            const std::vector<int>& peak_chromosomes,
                                            const Chromosomes& chromosomes, const GeneNames& genes,
                                            int target_count);

}  // namespace regwire
