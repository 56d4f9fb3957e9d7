#pragma once

#include "methods/activity/regulons.hpp"
#include "regwire/methods/nca.hpp"

namespace regwire {

/// The strengths by a non-iterative solver: for each TF separately, the vector on its targets that
/// is closest to the span of the expression's leading left singular vectors.
[[nodiscard]] Strengths fit_subspace_strengths(ConstMatrixDRef expression,
                                               const SparseMatrix& signs, NcaSolver solver,
                                               const RunContext& run);

/// Minimises each TF's L1 distance from the span of `basis` (genes x components). `strengths` is
/// the starting point, and is constrained to the signs of `unit_strengths` and to a signed sum
/// of 1.
void minimise_absolute_distances(Strengths& strengths, const Strengths& unit_strengths,
                                 const std::vector<Regulon>& regulons, const MatrixD& basis,
                                 const RunContext& run);

}  // namespace regwire
