#pragma once

#include "regwire/core/matrix.hpp"

namespace regwire {

/// Statistics of a subsample (genes x samples) that distinguish the kinds of expression data. Each
/// keeps its default, which is evidence of nothing, if there are too few values to estimate it.
struct ValueFeatures {
  /// The 99th over the 80th percentile of the positive values. It is independent of the unit: at
  /// most 2.9 for logarithms, whose tail is at most exponential, and 10 or more for linear values.
  double tail_ratio = 1;
  /// The sum of the magnitudes of the negative values over that of the positive ones.
  double negative_mass = 0;
  /// Whether the values are positive, and their logarithms symmetric about 0, as those of ratios.
  bool is_symmetric_about_one = false;
  /// Whether, in typical samples, the second smallest positive value is twice the smallest, as for
  /// counts that were scaled but not logged.
  bool has_count_multiples = false;

  /// The intraclass correlation: the fraction of the variance that lies between genes.
  double between_gene_fraction = 0;
  double gene_mean_rms = 0;
  /// The median magnitude of the gene means over their root mean square: 0.67 for a normal
  /// distribution, and lower for fold changes, which peak at 0.
  double gene_mean_flatness = 0;
  double gene_mean_median = 0;

  // Medians over the genes.
  double gene_standard_deviation = 0;
  double below_mean_fraction = 0;  ///< Of a gene's values.
  double gene_floor_fraction = 0;  ///< The fraction of a gene's values that equal its minimum.

  // Among the genes that are nonzero in a tenth of the samples. Bulk data have zeros too, but
  // mainly in genes that are hardly ever detected.
  double common_gene_detection_rate = 0;
  double mean_per_common_gene = 0;
};

[[nodiscard]] ValueFeatures compute_value_features(const Matrix& subsample);

}  // namespace regwire
