#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/numeric/forest.hpp"

namespace regwire {

/// GENIE3 (Huynh-Thu et al. 2010): one tree ensemble per gene, with the TFs' expression as
/// predictors. The default `options` are the published settings.
/// @param expression genes x samples
/// @param tf_rows each TF's row in `expression`, or -1 for an unmeasured TF, which gets no edge
/// @return genes x TFs: the fraction of the gene's variance that the TF explains; 0 for self-edges
/// @throws InputError if an entry of `tf_rows` is out of range or repeated, or a value is not
/// finite
[[nodiscard]] Matrix genie3_importances(ConstMatrixRef expression, const std::vector<int>& tf_rows,
                                        const ForestOptions& options = {},
                                        const RunContext& run = {});

/// Returns the `max_count` largest positive entries of `scores` as (gene, TF, score), in descending
/// order. Ties are ordered by gene, then by TF.
[[nodiscard]] std::vector<Triplet> select_strongest_edges(ConstMatrixRef scores, Index max_count);

}  // namespace regwire
