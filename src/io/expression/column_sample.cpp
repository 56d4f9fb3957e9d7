#include "io/expression/column_sample.hpp"

#include "core/indices.hpp"

namespace regwire {
namespace {

constexpr Index max_sampled_row_count = 1000;  ///< Gives correlations to about 0.03.

/// Tied values get their mean rank.
VectorD compute_centred_ranks(const std::vector<float>& values) {
  std::vector<float> sorted_values = values;
  std::ranges::sort(sorted_values);
  VectorD ranks(values.size());
  for (Index index = 0; index < ranks.size(); ++index) {
    const auto [first, last] = std::ranges::equal_range(sorted_values, values[index]);
    ranks[index] =
        static_cast<double>((first - sorted_values.begin()) - (sorted_values.end() - last));
  }
  return ranks;
}

}  // namespace

ColumnSampler::ColumnSampler(const Matrix& matrix)
    : matrix_(matrix), rows_(make_spaced_indices(matrix.rows(), max_sampled_row_count)) {}

const ColumnSample& ColumnSampler::operator[](int column) const {
  const auto [entry, is_new] = samples_.try_emplace(column);
  ColumnSample& sample = entry->second;
  if (!is_new) return sample;
  std::vector<double> finite_values;
  for (const int row : rows_) {
    const float value = sample.values.emplace_back(matrix_(row, column));
    if (!std::isfinite(value)) continue;
    finite_values.push_back(value);
    sample.positive_fraction += value > 0 ? 1 : 0;
    sample.negative_fraction += value < 0 ? 1 : 0;
    sample.is_integer &= value == std::trunc(value);
  }
  sample.finite_count = std::ssize(finite_values);
  if (finite_values.empty()) return sample;
  sample.positive_fraction /= static_cast<double>(sample.finite_count);
  sample.negative_fraction /= static_cast<double>(sample.finite_count);
  sample.min = static_cast<float>(std::ranges::min(finite_values));
  sample.max = static_cast<float>(std::ranges::max(finite_values));
  sample.median = static_cast<float>(find_upper_median(std::move(finite_values)));
  return sample;
}

double compute_rank_correlation(const ColumnSample& first, const ColumnSample& second) {
  std::vector<float> first_values;
  std::vector<float> second_values;
  for (std::size_t row = 0; row < first.values.size(); ++row) {
    if (!std::isfinite(first.values[row]) || !std::isfinite(second.values[row])) continue;
    first_values.push_back(first.values[row]);
    second_values.push_back(second.values[row]);
  }
  const VectorD first_ranks = compute_centred_ranks(first_values);
  const VectorD second_ranks = compute_centred_ranks(second_values);
  const double norm_product = first_ranks.norm() * second_ranks.norm();
  return norm_product > 0 ? first_ranks.dot(second_ranks) / norm_product : 0;
}

double find_upper_median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace regwire
