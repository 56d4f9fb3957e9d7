#include "preprocess/detection/value_summary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "core/indices.hpp"
#include "core/simd.hpp"

namespace regwire {
namespace {

// The subsample has up to 800,000 values, so its cost does not grow with the input.
constexpr Index max_subsample_gene_count = 4000;
constexpr Index max_subsample_sample_count = 200;

/// An involution on the bits of a float, under which integer order equals float order. Unlike that
/// of floats, the minimum of integers is vectorised without -ffast-math.
constexpr int to_ordered_bits(int bits) { return bits ^ ((bits >> 31) & 0x7fffffff); }

REGWIRE_VECTORISED ValueSummary summarise_values(std::span<const float> values) {
  // Adding and subtracting 2^23 rounds to an integer, and every larger float is one.
  constexpr float rounder = 1 << 23;
  constexpr float max_finite = std::numeric_limits<float>::max();
  constexpr int infinity_bits = std::bit_cast<int>(std::numeric_limits<float>::infinity());
  int finite_count = 0;
  int negative_count = 0;
  int positive_count = 0;
  int fractional_count = 0;
  int large_count = 0;
  int min_bits = infinity_bits;
  int max_bits = ~infinity_bits;
  for (const float value : values) {
    const float magnitude = std::abs(value);
    const int is_finite = static_cast<int>(magnitude <= max_finite);
    finite_count += is_finite;
    negative_count += is_finite & static_cast<int>(value < 0);
    positive_count += is_finite & static_cast<int>(value > 0);
    fractional_count += static_cast<int>(magnitude < rounder) &
                        static_cast<int>(magnitude + rounder - rounder != magnitude);
    large_count += is_finite & static_cast<int>(value > max_logged_value);
    const int bits = to_ordered_bits(std::bit_cast<int>(value)) & -is_finite;
    min_bits = std::min(min_bits, bits | (infinity_bits & (is_finite - 1)));
    max_bits = std::max(max_bits, bits | (~infinity_bits & (is_finite - 1)));
  }
  const auto min_value = std::bit_cast<float>(to_ordered_bits(min_bits));
  int floor_count = 0;
  for (const float value : values) floor_count += static_cast<int>(value == min_value);

  const Eigen::Map<const Eigen::ArrayXf> array(values.data(), std::ssize(values));
  const bool is_complete = finite_count == std::ssize(values);
  return {.value_count = finite_count,
          .missing_count = std::ssize(values) - finite_count,
          .negative_count = negative_count,
          .positive_count = positive_count,
          .fractional_count = fractional_count,
          .large_count = large_count,
          .floor_count = floor_count,
          .min_value = min_value,
          .max_value = std::bit_cast<float>(to_ordered_bits(max_bits)),
          .magnitude_sum = is_complete
                               ? array.abs().cast<double>().sum()
                               : array.isFinite().select(array.abs(), 0.0F).cast<double>().sum()};
}

void add_implicit_zeros(ValueSummary& summary, Index zero_count) {
  if (zero_count <= 0) return;
  summary.value_count += zero_count;
  if (summary.min_value > 0) summary.floor_count = 0;
  if (summary.min_value >= 0) summary.floor_count += zero_count;
  summary.min_value = std::min(summary.min_value, 0.0F);
  summary.max_value = std::max(summary.max_value, 0.0F);
}

}  // namespace

void ValueSummary::merge(const ValueSummary& other) {
  value_count += other.value_count;
  missing_count += other.missing_count;
  negative_count += other.negative_count;
  positive_count += other.positive_count;
  fractional_count += other.fractional_count;
  large_count += other.large_count;
  floor_count += other.floor_count;
  min_value = std::min(min_value, other.min_value);
  max_value = std::max(max_value, other.max_value);
  magnitude_sum += other.magnitude_sum;
}

ExpressionSummary summarise_expression(const Matrix& values, const RunContext& run) {
  constexpr Index samples_per_cache_line = 16;
  ExpressionSummary summary{values.rows(), std::vector<ValueSummary>(values.cols())};
  run.parallel_blocks(values.cols(), samples_per_cache_line, [&](Index first, Index size) {
    Matrix transposed(size, values.rows());
    for (Index gene = 0; gene < values.rows(); ++gene) {
      for (Index sample = 0; sample < size; ++sample)
        transposed(sample, gene) = values(gene, first + sample);
    }
    for (Index sample = 0; sample < size; ++sample) {
      summary.samples[first + sample] =
          summarise_values(std::span(transposed.row(sample).data(), values.rows()));
    }
  });
  for (const ValueSummary& sample : summary.samples) summary.total.merge(sample);
  summary.subsample = values(make_spaced_indices(values.rows(), max_subsample_gene_count),
                             make_spaced_indices(values.cols(), max_subsample_sample_count));
  return summary;
}

ExpressionSummary summarise_expression(const CellSource& values, const RunContext& run) {
  constexpr Index cells_per_task = 1024;
  const std::vector<int> genes = make_spaced_indices(values.row_count(), max_subsample_gene_count);
  const std::vector<int> cells =
      make_spaced_indices(values.cell_count(), max_subsample_sample_count);
  std::vector<int> subsample_rows(values.row_count(), -1);
  for (int index = 0; index < std::ssize(genes); ++index) subsample_rows[genes[index]] = index;

  ExpressionSummary summary{values.row_count(), std::vector<ValueSummary>(values.cell_count())};
  summary.subsample = Matrix::Zero(std::ssize(genes), std::ssize(cells));
  run.parallel_blocks(values.cell_count(), cells_per_task, [&](Index first, Index size) {
    const SparseBlock block = values.read_block(first, size);
    for (Index cell = 0; cell < size; ++cell) {
      const int start = block.starts[cell];
      const int end = block.starts[cell + 1];
      summary.samples[first + cell] = summarise_values({block.values + start, block.values + end});
      add_implicit_zeros(summary.samples[first + cell], summary.gene_count - (end - start));
      const auto selected = std::ranges::lower_bound(cells, first + cell);
      if (selected == cells.end() || *selected != first + cell) continue;
      for (int entry = start; entry < end; ++entry) {
        const int row = subsample_rows[block.rows[entry]];
        if (row >= 0) summary.subsample(row, selected - cells.begin()) += block.values[entry];
      }
    }
  });
  for (const ValueSummary& sample : summary.samples) summary.total.merge(sample);
  return summary;
}

}  // namespace regwire
