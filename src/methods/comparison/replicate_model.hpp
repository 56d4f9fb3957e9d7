#pragma once

#include <vector>

#include "regwire/methods/group_tests.hpp"

namespace regwire {

inline constexpr double confidence_level = 0.95;

/// A residual below this fraction of its row's norm is rounding error.
inline constexpr double relative_rounding_error = 1e-5;

/// The upper bound on the degrees of freedom that a TF borrows from the others. It keeps the TF's
/// own variance in effect when the others happen to be alike.
inline constexpr double max_tf_prior_degrees_of_freedom = 10;

/// @param critical_value Student's t for `confidence_level` and `degrees_of_freedom`
[[nodiscard]] Difference compute_t_test(double effect, double standard_error,
                                        double degrees_of_freedom, double critical_value);

/// Groups except group 0 x replicates, as 0 and 1.
[[nodiscard]] MatrixD make_group_indicators(const std::vector<int>& groups);

/// The least-squares fits of many rows.
struct RowFits {
  MatrixD components;  ///< Rows x tested terms: the coordinates in `get_tested_basis()`.
  VectorD variances;   ///< Of the residuals; NaN for a constant row.
  VectorD means;
};

/// The linear model value ~ block + covariates + tested terms, with one value for each replicate.
class ReplicateModel {
 public:
  /// @param design its groups are ignored
  /// @param tested_terms terms x replicates
  /// @throws ConfoundedDesignError if a tested term is a linear combination of the other terms
  /// @throws InputError if there are no residual degrees of freedom
  ReplicateModel(const GroupDesign& design, const MatrixD& tested_terms);

  [[nodiscard]] MatrixD compute_residuals(MatrixD rows) const;

  /// Streams the rows, so that they need not fit in memory.
  [[nodiscard]] RowFits fit_rows(Index row_count, const ExpressionReader& read_rows,
                                 const RunContext& run) const;
  [[nodiscard]] RowFits fit_rows(const Matrix& rows, const RunContext& run) const;

  /// Orthonormal rows that span the tested terms, adjusted for the blocks and covariates.
  [[nodiscard]] auto get_tested_basis() const { return basis_.bottomRows(to_coefficients_.rows()); }

  /// `components` times this are the coefficients of the tested terms.
  [[nodiscard]] const MatrixD& to_coefficients() const { return to_coefficients_; }
  [[nodiscard]] const VectorD& leverages() const { return leverages_; }
  [[nodiscard]] Index degrees_of_freedom() const { return degrees_of_freedom_; }

 private:
  void subtract_block_means(MatrixD& rows) const;

  std::vector<int> blocks_;
  VectorD block_sizes_;
  MatrixD basis_;  ///< Orthonormal rows with zero block means: covariates, then tested terms.
  MatrixD to_coefficients_;
  VectorD leverages_;
  Index degrees_of_freedom_ = 0;
};

}  // namespace regwire
