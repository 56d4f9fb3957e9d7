#pragma once

#include <vector>

#include "regwire/methods/priorboost.hpp"

// A network that was fitted to the samples has a low residual whatever its prior. The prior itself
// was not fitted, so a permutation test against shuffled copies is valid for it.
namespace regwire {

/// A gain is the variance that the prior explains beyond its shuffled copies, divided by the same
/// quantity for equally many edges of the baseline. An undefined gain has an infinite interval.
struct PriorGains {
  BoostEstimate all_genes;
  /// With one gene for each distinct set of regulators, so that the genes of an operon behind one
  /// false motif hit count as one observation.
  BoostEstimate distinct_genes;
  double mrna_link = 0;  ///< See `compute_mrna_link`.
};

/// @param expression genes x samples, unscaled
/// @param tf_rows each TF's row in `expression`, or -1
/// @param prior genes x TFs; only its pattern is used
/// @param baseline a network inferred without the prior
[[nodiscard]] PriorGains compute_prior_gains(ConstMatrixRef expression,
                                             const std::vector<int>& tf_rows,
                                             const SparseMatrix& prior,
                                             const RankedNetwork& baseline,
                                             const RunContext& run = {});

/// Returns a z-score for how much more each TF's targets correlate with its own mRNA than with that
/// of other TFs, or 0 if fewer than two TFs are measured. Unlike a misfit, it depends on which TF
/// a regulon is assigned to. The parameters are those of `compute_prior_gains`.
[[nodiscard]] double compute_mrna_link(ConstMatrixRef expression, const std::vector<int>& tf_rows,
                                       const SparseMatrix& network, const RunContext& run = {});

}  // namespace regwire
