#pragma once

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/numeric/hypergeometric.hpp"

namespace regwire {

// In both functions the population is all unordered pairs of genes. A pair is selected if its sets
// of regulators in `network` (genes x TFs) have a Jaccard index above 0.5.

/// Marks the pairs that are stored above the diagonal of `links` (genes x genes).
[[nodiscard]] OverlapCounts count_coregulated_links(const SparseMatrix& network,
                                                    const SparseMatrix& links,
                                                    const RunContext& run = {});

/// Marks the pairs whose rows of `terms` (genes x terms) have a Jaccard index of at least 0.5.
[[nodiscard]] OverlapCounts count_coregulated_terms(const SparseMatrix& network,
                                                    const SparseMatrix& terms,
                                                    const RunContext& run = {});

}  // namespace regwire
