#pragma once

#include <vector>

#include "regwire/methods/least_squares.hpp"

namespace regwire {

/// One signed network from one or more priors. A single prior keeps its confidences, scaled to a
/// maximum of 1. Of several, each counts for less the larger its regulons are, so that a
/// genome-wide ChIP or motif prior adds to a curated one instead of outweighing it.
/// @param confidences genes x TFs, for each prior
/// @param signs on the union of their edges: 1, -1, or a stored 0 where the sign is unknown. Such
/// an
///   edge is activating, or with several priors has the sign of most of its TF's signed edges.
/// @return with the sparsity pattern of `signs`
[[nodiscard]] SparseMatrix combine_priors(const std::vector<const SparseMatrix*>& confidences,
                                          const SparseMatrix& signs);

}  // namespace regwire
