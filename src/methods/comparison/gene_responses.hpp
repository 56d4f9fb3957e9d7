#pragma once

#include <vector>

#include "methods/comparison/replicate_model.hpp"
#include "methods/competitive_test.hpp"

namespace regwire {

/// The fits of all genes that vary among the replicates, and the regulons on these genes.
struct GeneResponses {
  MatrixD components;             ///< Genes x tested terms, as in `RowFits`.
  VectorD deviations;             ///< The moderated standard deviation of each gene's residuals.
  double degrees_of_freedom = 0;  ///< Of `deviations`.
  VectorD levels;                 ///< Each gene's mean expression.
  SparseMatrix regulons;          ///< Without the edge from a TF to its own gene.
  std::vector<int> tf_genes;      ///< Each TF's row of `components`, or -1.
  std::vector<int> target_counts;
};

[[nodiscard]] GeneResponses fit_gene_responses(const ComparisonData& data,
                                               const ReplicateModel& model, const RunContext& run);

/// The columns of `effects` (genes x any) in units of each gene's moderated standard deviation.
[[nodiscard]] Matrix standardise_effects(const GeneResponses& genes, const MatrixD& effects);

/// Matches the genes on expression level, unless the levels are themselves responses.
/// @param effects genes x contrasts
[[nodiscard]] CompetitiveTest make_competitive_test(const GeneResponses& genes,
                                                    const MatrixD& effects);

/// The larger p-value; NaN if either is.
[[nodiscard]] double combine_p_values(double first, double second);

}  // namespace regwire
