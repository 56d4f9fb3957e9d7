#include "numeric/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <boost/math/tools/roots.hpp>

namespace regwire {
namespace {

// By default Boost computes in long double, which is several times slower.
using DoublePolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The variance of the logarithm of a chi-squared variable.
double compute_log_variance(double degrees_of_freedom) {
  return boost::math::trigamma(degrees_of_freedom / 2, DoublePolicy());
}

/// The expected logarithm of a chi-squared variable that is divided by its degrees of freedom.
double compute_log_bias(double degrees_of_freedom) {
  return boost::math::digamma(degrees_of_freedom / 2, DoublePolicy()) -
         std::log(degrees_of_freedom / 2);
}

/// The inverse of `compute_log_variance`, clamped to [`min_prior_degrees_of_freedom`,
/// `max_prior_degrees_of_freedom`].
double invert_log_variance(double log_variance, double min_prior_degrees_of_freedom,
                           double max_prior_degrees_of_freedom) {
  const auto compute_excess = [&](double degrees_of_freedom) {
    return compute_log_variance(degrees_of_freedom) - log_variance;
  };
  if (compute_excess(min_prior_degrees_of_freedom) <= 0) return min_prior_degrees_of_freedom;
  if (compute_excess(max_prior_degrees_of_freedom) >= 0) return max_prior_degrees_of_freedom;
  return boost::math::tools::bisect(compute_excess, min_prior_degrees_of_freedom,
                                    max_prior_degrees_of_freedom,
                                    boost::math::tools::eps_tolerance<double>())
      .first;
}

}  // namespace

double compute_normal_upper_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

double compute_normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, DoublePolicy());
}

double compute_chi_squared_upper_tail(double x, double degrees_of_freedom) {
  if (std::isnan(x)) return x;
  if (std::isinf(x)) return 0;
  return boost::math::gamma_q(degrees_of_freedom / 2, x / 2, DoublePolicy());
}

double compute_t_two_sided_tail(double t, double degrees_of_freedom) {
  constexpr double min_degrees_of_freedom = 300;
  constexpr double max_ratio = 0.05;
  const double ratio = t * t / degrees_of_freedom;
  if (degrees_of_freedom < min_degrees_of_freedom || !(ratio < max_ratio))
    return compute_f_upper_tail(t * t, 1, degrees_of_freedom);
  // Hill's (1970) transformation to a normal deviate. In this range it is accurate to nine digits,
  // and many times faster than the incomplete beta function, which would dominate ULM.
  const double a = degrees_of_freedom - 0.5;
  const double b = 48 * a * a;
  const double y = a * std::log1p(ratio);
  const double correction = (((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b);
  return 2 * compute_normal_upper_tail(((correction + y + 3) / b + 1) * std::sqrt(y));
}

double compute_t_critical_value(double coverage, double degrees_of_freedom) {
  const boost::math::students_t_distribution<double, DoublePolicy> distribution(degrees_of_freedom);
  return boost::math::quantile(boost::math::complement(distribution, (1 - coverage) / 2));
}

double compute_f_upper_tail(double f, double numerator_degrees_of_freedom,
                            double denominator_degrees_of_freedom) {
  if (std::isnan(f)) return f;
  if (f <= 0) return 1;
  if (std::isinf(f)) return 0;
  const double scaled = f * numerator_degrees_of_freedom;
  const double total = scaled + denominator_degrees_of_freedom;
  const double a = numerator_degrees_of_freedom / 2;
  const double b = denominator_degrees_of_freedom / 2;
  return scaled < denominator_degrees_of_freedom
             ? boost::math::ibetac(a, b, scaled / total, DoublePolicy())
             : boost::math::ibeta(b, a, denominator_degrees_of_freedom / total, DoublePolicy());
}

std::vector<double> adjust_p_values(std::span<const double> p_values) {
  std::vector<std::pair<double, std::size_t>> sorted;
  for (std::size_t index = 0; index < p_values.size(); ++index) {
    if (!std::isnan(p_values[index])) sorted.emplace_back(p_values[index], index);
  }
  std::ranges::sort(sorted);
  std::vector<double> adjusted(p_values.size(), not_a_number);
  double running_minimum = 1;
  for (std::size_t rank = sorted.size(); rank > 0; --rank) {
    const auto [p_value, index] = sorted[rank - 1];
    running_minimum = std::min(
        running_minimum, p_value * static_cast<double>(sorted.size()) / static_cast<double>(rank));
    adjusted[index] = running_minimum;
  }
  return adjusted;
}

std::vector<double> compute_average_ranks(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return values[index]; });
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0; first < order.size();) {
    std::size_t end = first + 1;
    while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
    const double rank = static_cast<double>(first + end + 1) / 2;
    for (; first < end; ++first) ranks[order[first]] = rank;
  }
  return ranks;
}

double compute_quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return not_a_number;
  const double fractional_index = fraction * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(fractional_index);
  std::nth_element(values.begin(), below, values.end());
  const double remainder = fractional_index - std::floor(fractional_index);
  if (remainder == 0) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), remainder);
}

double compute_median(std::vector<double> values) {
  return compute_quantile(std::move(values), 0.5);
}

VariancePrior fit_variance_prior(std::span<const double> variances, double degrees_of_freedom,
                                 double max_prior_degrees_of_freedom) {
  constexpr std::size_t min_variance_count = 10;
  std::vector<double> logs;
  for (const double variance : variances) {
    if (variance > 0) logs.push_back(std::log(variance));
  }
  if (logs.size() < min_variance_count) return {};
  const auto count = static_cast<double>(logs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
  double sample_log_variance = 0;
  for (const double value : logs)
    sample_log_variance += (value - mean) * (value - mean) / (count - 1);

  constexpr double min_prior_degrees_of_freedom = 0.01;
  const double prior_degrees_of_freedom =
      invert_log_variance(sample_log_variance - compute_log_variance(degrees_of_freedom),
                          min_prior_degrees_of_freedom, max_prior_degrees_of_freedom);
  return {std::exp(mean - compute_log_bias(degrees_of_freedom) +
                   compute_log_bias(prior_degrees_of_freedom)),
          prior_degrees_of_freedom};
}

}  // namespace regwire
