#pragma once

#include <span>
#include <vector>

namespace regwire {

/// The adjusted p-value up to which a result is reported as significant.
inline constexpr double significance_level = 0.05;

/// P(Z > z) for a standard normal Z.
[[nodiscard]] double compute_normal_upper_tail(double z);

/// The z for which P(Z <= z) is `probability`, which must be in (0, 1).
[[nodiscard]] double compute_normal_quantile(double probability);

/// P(X > x) for a chi-squared X. NaN gives NaN.
[[nodiscard]] double compute_chi_squared_upper_tail(double x, double degrees_of_freedom);

/// P(|T| > |t|) for Student's t. NaN gives NaN.
[[nodiscard]] double compute_t_two_sided_tail(double t, double degrees_of_freedom);

/// The t for which P(|T| <= t) is `coverage`.
[[nodiscard]] double compute_t_critical_value(double coverage, double degrees_of_freedom);

/// P(F > f) for Fisher's F. NaN gives NaN.
[[nodiscard]] double compute_f_upper_tail(double f, double numerator_degrees_of_freedom,
                                          double denominator_degrees_of_freedom);

/// Benjamini and Hochberg's adjusted p-values. A NaN stays NaN and does not count as a test.
[[nodiscard]] std::vector<double> adjust_p_values(std::span<const double> p_values);

/// Ranks from 1, smallest first. Ties share their mean rank.
[[nodiscard]] std::vector<double> compute_average_ranks(std::span<const double> values);

/// The quantile at `fraction` (0 to 1), interpolated as NumPy does. NaN if there are no values.
[[nodiscard]] double compute_quantile(std::vector<double> values, double fraction);
[[nodiscard]] double compute_median(std::vector<double> values);

/// A scaled inverse chi-squared distribution of variances.
struct VariancePrior {
  double variance = 0;
  double degrees_of_freedom = 0;

  /// The posterior estimate from a `sample_variance` with `sample_degrees_of_freedom`.
  [[nodiscard]] double moderate_variance(double sample_variance,
                                         double sample_degrees_of_freedom) const {
    return (sample_degrees_of_freedom * sample_variance + degrees_of_freedom * variance) /
           (sample_degrees_of_freedom + degrees_of_freedom);
  }
};

/// Fits the prior by the moments of the log variances (Smyth 2004). Its degrees of freedom are 0 if
/// fewer than ten variances are positive.
/// @param degrees_of_freedom of each of `variances`
/// @param max_prior_degrees_of_freedom the upper bound of the result's degrees of freedom
[[nodiscard]] VariancePrior fit_variance_prior(std::span<const double> variances,
                                               double degrees_of_freedom,
                                               double max_prior_degrees_of_freedom);

}  // namespace regwire
