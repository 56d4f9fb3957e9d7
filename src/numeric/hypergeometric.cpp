#include "regwire/numeric/hypergeometric.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <boost/math/special_functions/gamma.hpp>

namespace regwire {
namespace {

/// ln C(n, k) in extended precision: for gene pairs, the terms reach 1e10 and nearly cancel.
long double compute_log_binomial(Index n, Index k) {
  const auto compute_log_factorial = [](Index m) { return boost::math::lgamma(m + 1.0L); };
  return compute_log_factorial(n) - compute_log_factorial(k) - compute_log_factorial(n - k);
}

/// ln P(X >= `overlap_count`). Requires a count above the mean, where the terms are decreasing.
double compute_log_upper_tail(const OverlapCounts& counts) {
  const auto [population, marked, selected, overlap] = counts;
  const Index unmarked = population - marked;
  double sum = 0;  // Relative to the first term.
  double term = 1;
  for (Index x = overlap; term > sum * std::numeric_limits<double>::epsilon(); ++x) {
    sum += term;
    term *= static_cast<double>(marked - x) / static_cast<double>(x + 1) *
            static_cast<double>(selected - x) / static_cast<double>(unmarked - selected + x + 1);
  }
  const long double log_first_term = compute_log_binomial(marked, overlap) +
                                     compute_log_binomial(unmarked, selected - overlap) -
                                     compute_log_binomial(population, selected);
  return static_cast<double>(log_first_term) + std::log(sum);
}

}  // namespace

double compute_hypergeometric_score(const OverlapCounts& counts) {
  const auto [population, marked, selected, overlap] = counts;
  if (overlap <= std::max<Index>(0, selected + marked - population)) return 0;
  if (overlap > std::min(marked, selected)) return std::numeric_limits<double>::infinity();
  if (compute_fold_enrichment(counts) > 1) {
    return -compute_log_upper_tail(counts) * std::numbers::log10e;
  }
  // X < overlap is the event that more than `selected - overlap` unmarked items are selected.
  const double lower_tail = std::exp(
      compute_log_upper_tail({population, population - marked, selected, selected - overlap + 1}));
  return -std::log1p(-lower_tail) * std::numbers::log10e;
}

double compute_fold_enrichment(const OverlapCounts& counts) {
  const auto [population, marked, selected, overlap] = counts;
  if (marked == 0 || selected == 0) return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(overlap) / static_cast<double>(selected) *
         static_cast<double>(population) / static_cast<double>(marked);
}

}  // namespace regwire
