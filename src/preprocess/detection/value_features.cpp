#include "preprocess/detection/value_features.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "numeric/statistics.hpp"

namespace regwire {
namespace {

constexpr Index min_value_count_for_shape = 200;
constexpr Index min_gene_count_for_shape = 50;
constexpr Index max_quantile_value_count = 50'000;

void add_distribution_features(const Matrix& values, ValueFeatures& features) {
  std::vector<double> positives;
  double negative_sum = 0;
  double positive_sum = 0;
  Index finite_count = 0;
  for (const float value : values.reshaped<Eigen::RowMajor>()) {
    if (!std::isfinite(value)) continue;
    ++finite_count;
    (value > 0 ? positive_sum : negative_sum) += std::abs(value);
    if (value > 0) positives.push_back(value);
  }
  features.negative_mass =
      negative_sum / std::max(positive_sum, std::numeric_limits<double>::min());
  const Index positive_count = std::ssize(positives);
  if (positive_count < min_value_count_for_shape) return;

  const Index retained_count = std::min(positive_count, max_quantile_value_count);
  for (Index index = 0; index < retained_count; ++index) {
    positives[index] = positives[index * positive_count / retained_count];
  }
  positives.resize(retained_count);
  const auto get_percentile = [&](double percent) {
    return compute_quantile(positives, percent / 100);
  };
  features.tail_ratio = get_percentile(99) / get_percentile(80);
  features.is_symmetric_about_one =
      positive_count == finite_count && std::abs(std::log2(get_percentile(50))) < 0.25 &&
      std::abs(std::log2(get_percentile(10) * get_percentile(90))) < 0.5;
}

bool has_count_multiples(const Matrix& values) {
  constexpr float tolerance = 1e-3F;
  Eigen::ArrayXf smallest =
      Eigen::ArrayXf::Constant(values.cols(), std::numeric_limits<float>::infinity());
  Eigen::ArrayXf second = smallest;
  for (Index gene = 0; gene < values.rows(); ++gene) {
    for (Index sample = 0; sample < values.cols(); ++sample) {
      const float value = values(gene, sample);
      if (!(value > 0) || value >= second[sample] || value == smallest[sample]) continue;
      second[sample] = std::max(value, smallest[sample]);
      smallest[sample] = std::min(value, smallest[sample]);
    }
  }
  return 2 * ((second / smallest - 2).abs() < tolerance).count() > values.cols();
}

void add_gene_features(const Matrix& values, ValueFeatures& features) {
  std::vector<double> means;
  std::vector<double> deviations;
  std::vector<double> below_mean_fractions;
  std::vector<double> floor_fractions;
  const auto sample_count = static_cast<double>(values.cols());
  double within_variance = 0;
  for (const auto row : values.rowwise()) {
    const double mean = row.cast<double>().mean();
    if (!std::isfinite(mean)) continue;
    const double variance =
        (row.cast<double>().array() - mean).square().sum() / std::max(1.0, sample_count - 1);
    means.push_back(mean);
    within_variance += variance;
    if (variance == 0) continue;
    deviations.push_back(std::sqrt(variance));
    below_mean_fractions.push_back(
        static_cast<double>((row.array() < static_cast<float>(mean)).count()) / sample_count);
    floor_fractions.push_back(static_cast<double>((row.array() == row.minCoeff()).count()) /
                              sample_count);
  }
  if (std::ssize(means) < min_gene_count_for_shape) return;

  const Eigen::Map<Eigen::ArrayXd> mean_array(means.data(), std::ssize(means));
  within_variance /= static_cast<double>(means.size());
  const double between_variance =
      (mean_array - mean_array.mean()).square().mean() - within_variance / sample_count;
  features.between_gene_fraction =
      between_variance > 0 ? between_variance / (between_variance + within_variance) : 0;
  features.gene_mean_rms = std::sqrt(mean_array.square().mean());
  features.gene_mean_median = compute_median(means);
  for (double& mean : means) mean = std::abs(mean);
  if (features.gene_mean_rms > 0)
    features.gene_mean_flatness = compute_median(means) / features.gene_mean_rms;
  if (deviations.empty()) return;
  features.gene_standard_deviation = compute_median(deviations);
  features.below_mean_fraction = compute_median(below_mean_fractions);
  features.gene_floor_fraction = compute_median(floor_fractions);
}

void add_detection_features(const Matrix& values, ValueFeatures& features) {
  double value_count = 0;
  double detected_count = 0;
  for (const auto row : values.rowwise()) {
    const Index count = (row.array() != 0).count();
    if (10 * count < values.cols()) continue;
    value_count += static_cast<double>(values.cols());
    detected_count += static_cast<double>(count);
  }
  if (value_count == 0) return;
  features.common_gene_detection_rate = detected_count / value_count;
  features.mean_per_common_gene = values.sum() / value_count;
}

}  // namespace

ValueFeatures compute_value_features(const Matrix& subsample) {
  ValueFeatures features;
  add_distribution_features(subsample, features);
  features.has_count_multiples =
      subsample.rows() >= min_gene_count_for_shape && has_count_multiples(subsample);
  add_gene_features(subsample, features);
  add_detection_features(subsample, features);
  return features;
}

}  // namespace regwire
