#pragma once

#include <span>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// Replaces a fixed number of values by the normal quantiles of their mid-ranks.
class NormalScores {
 public:
  explicit NormalScores(Index value_count);

  /// @param values `value_count` finite values, which receive their scores
  void transform_values(std::span<float> values) const;

 private:
  std::vector<float> quantiles_;  ///< For the ranks 1, 1.5, 2, ...
};

/// TFs x columns; NaN for a TF without targets, and for a column whose statistics are all equal.
struct CompetitiveScores {
  MatrixD z_scores;  ///< Positive if the targets follow the signs of their edges.
  MatrixD p_values;  ///< Two-sided.
};

/// Tests whether each TF's targets have larger statistics than comparable other genes.
///
/// The statistics become normal scores within strata of similar expression level. A TF's score is
/// the weighted sum over its targets, divided by its standard deviation under permutation of the
/// genes within the strata. An edge's weight is divided by sqrt(1 + the target's number of TFs).
/// The methods are thread-safe.
class CompetitiveTest {
 public:
  /// @param regulons genes x TFs: sign times confidence. Must not be fitted to the tested data.
  /// @param expression_levels each gene's mean expression, or empty for a single stratum
  explicit CompetitiveTest(SparseMatrix regulons, const VectorD& expression_levels = {});

  /// @param gene_statistics genes x columns, finite
  [[nodiscard]] CompetitiveScores compute_scores(ConstMatrixRef gene_statistics,
                                                 const RunContext& run = {}) const;

  /// The centred normal scores of one column of `gene_statistics`.
  [[nodiscard]] Vector compute_gene_scores(ConstMatrixRef gene_statistics, Index column) const;

 private:
  SparseMatrix weights_;
  std::vector<std::vector<int>> strata_;  ///< The genes of each stratum.
  std::vector<NormalScores> normal_scores_;
  MatrixD variance_factors_;  ///< TFs x strata: a sum's variance per unit variance of the scores.
  MatrixD cumulant_factors_;  ///< TFs x strata: the sums of the fourth powers of the weights.
  VectorD variance_inflations_;
};

}  // namespace regwire
