#pragma once

#include <limits>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {

/// Logged expression stays below this value, since 2^30 exceeds any count or intensity.
inline constexpr float max_logged_value = 30;

/// Counts and extremes of the finite values of one sample, or of several.
struct ValueSummary {
  Index value_count = 0;    ///< Includes the zeros that sparse storage omits.
  Index missing_count = 0;  ///< NaN and infinite values, which no other member includes.
  Index negative_count = 0;
  Index positive_count = 0;
  Index fractional_count = 0;
  Index large_count = 0;  ///< Values above `max_logged_value`.
  Index floor_count = 0;  ///< Values that equal the minimum of their sample.
  float min_value = std::numeric_limits<float>::infinity();
  float max_value = -std::numeric_limits<float>::infinity();
  double magnitude_sum = 0;

  [[nodiscard]] Index nonzero_count() const { return negative_count + positive_count; }

  /// Whether over 0.5% of the positive values, and at least two, are too large to be logarithms. A
  /// single mistyped value therefore cannot cause logged data to be logged again.
  [[nodiscard]] bool has_large_values() const {
    return large_count > 1 && 200 * large_count > positive_count;
  }

  void merge(const ValueSummary& other);
};

/// What data-type detection reads: the same for dense and sparse storage of the same values.
struct ExpressionSummary {
  Index gene_count = 0;
  std::vector<ValueSummary> samples;
  ValueSummary total;
  Matrix subsample;  ///< Evenly spaced genes x evenly spaced samples.
};

[[nodiscard]] ExpressionSummary summarise_expression(const Matrix& values, const RunContext& run);
[[nodiscard]] ExpressionSummary summarise_expression(const CellSource& values,
                                                     const RunContext& run);

}  // namespace regwire
