#pragma once

#include <vector>

#include "commands/prior/search_regions.hpp"

namespace regwire {

/// The sequence that is scanned, with the coordinates of its segments and their weights for genes.
struct SearchSpace {
  SegmentedSequence sequence;
  SparseMatrix weights;                  ///< Genes x segments.
  std::vector<int> segment_chromosomes;  ///< Indices into `Chromosomes::names`.
  std::vector<int> segment_starts;
};

inline constexpr Index max_searched_base_count = 1'000'000'000;

/// Streams `request.genome`, and extracts the union of `ranges`.
/// @throws InputError if the genome is of another assembly than `annotation`
[[nodiscard]] SearchSpace extract_search_space(
    const PriorRequest& request, const Annotation& annotation, const Names& chromosomes,
    const std::vector<std::vector<WeightedRange>>& ranges, Index gene_count,
    Diagnostics& diagnostics, const RunContext& run);

}  // namespace regwire
