#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire {

/// With fewer rows, a pattern in the values of a column may be chance.
inline constexpr Index min_sampled_row_count = 20;

/// The values of one column in evenly spaced rows. The statistics ignore non-finite values.
struct ColumnSample {
  std::vector<float> values;  ///< The same rows in every column.
  Index finite_count = 0;
  float min = 0;
  float median = 0;
  float max = 0;
  double positive_fraction = 0;
  double negative_fraction = 0;
  bool is_integer = true;
};

/// Samples the columns of a matrix on first use.
class ColumnSampler {
 public:
  /// `matrix` must outlive the sampler.
  explicit ColumnSampler(const Matrix& matrix);

  [[nodiscard]] const ColumnSample& operator[](int column) const;

 private:
  const Matrix& matrix_;
  std::vector<int> rows_;
  mutable std::map<int, ColumnSample> samples_;
};

/// Returns the fraction of the rows with two finite values that satisfy `predicate(x, y)`.
template <typename Predicate>
[[nodiscard]] double compute_pair_fraction(const ColumnSample& first, const ColumnSample& second,
                                           const Predicate& predicate) {
  double pair_count = 0;
  double match_count = 0;
  for (std::size_t row = 0; row < first.values.size(); ++row) {
    if (!std::isfinite(first.values[row]) || !std::isfinite(second.values[row])) continue;
    ++pair_count;
    match_count += predicate(first.values[row], second.values[row]) ? 1 : 0;
  }
  return match_count / std::max(pair_count, 1.0);
}

/// Returns Spearman's correlation over the rows with two finite values; 0 if it is undefined.
[[nodiscard]] double compute_rank_correlation(const ColumnSample& first,
                                              const ColumnSample& second);

/// Returns the upper median; 0 if `values` is empty.
[[nodiscard]] double find_upper_median(std::vector<double> values);

}  // namespace regwire
