#include "methods/activity/scaled_expression.hpp"

#include <cmath>

#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// With fewer genes, a sample's mean is dominated by the TFs' signal and is not subtracted.
constexpr Index min_genes_for_offset = 50;
/// A principal component with this multiple of the median variance is halved.
constexpr double damping_threshold = 10;
/// No sample is scaled up by more than this multiple of the median factor.
constexpr double max_sample_gain = 10;

/// The median of the values above `threshold`, or 1 if there are none.
double compute_median_above(const VectorD& values, double threshold = 0) {
  std::vector<double> selected;
  for (const double value : values) {
    if (value > threshold) selected.push_back(value);
  }
  return selected.empty() ? 1 : compute_median(std::move(selected));
}

/// The factors that give each sample a mean square of 1, up to `max_sample_gain`.
Eigen::RowVectorXf compute_sample_scales(const Matrix& values) {
  VectorD squared_norms = VectorD::Zero(values.cols());
  for (Index gene = 0; gene < values.rows(); ++gene) {
    squared_norms += values.row(gene).cast<double>().cwiseAbs2().transpose();
  }
  const VectorD rms = (squared_norms / static_cast<double>(values.rows())).cwiseSqrt();
  return rms.cwiseMax(compute_median_above(rms) / max_sample_gain).cwiseInverse().cast<float>();
}

void normalise_samples(Matrix& values) {
  values.array().rowwise() *= compute_sample_scales(values).array();
}

void subtract_sample_offsets(Matrix& values, const VectorD& offset_weights) {
  const Eigen::RowVectorXf offsets = offset_weights.cast<float>().transpose() * values;
  values.rowwise() -= offsets;
}

void subtract_sample_means(Matrix& values) {
  subtract_sample_offsets(values,
                          VectorD::Constant(values.rows(), 1 / static_cast<double>(values.rows())));
}

/// Whether the gene means account for more than half of the sum of squares.
bool has_dominant_means(const Matrix& values, const Vector& gene_means) {
  const double mean_squares =
      gene_means.cast<double>().squaredNorm() * static_cast<double>(values.cols());
  return 2 * mean_squares > values.cast<double>().squaredNorm();
}

/// 2 m / (d + m), where d is the gene's deviation and m the median deviation.
VectorD compute_gene_scales(const Matrix& values) {
  const Eigen::RowVectorXf sample_scales = compute_sample_scales(values);
  VectorD deviations(values.rows());
  for (Index gene = 0; gene < values.rows(); ++gene) {
    deviations[gene] = values.row(gene).cwiseProduct(sample_scales).norm();
  }
  const double median_deviation = compute_median_above(deviations);
  return 2 * median_deviation / (deviations.array() + median_deviation);
}

/// Multiplies each principal component by 1 / (1 + v / `damping_threshold`), where v is its
/// variance over the median variance, and by the Wiener gain v / (v + `noise_variance`).
Matrix filter_components(const Matrix& values, double noise_variance, const RunContext& run) {
  constexpr double rank_tolerance = 1e-6;
  const bool is_tall = values.rows() >= values.cols();
  const SymmetricEigen eigen = decompose_symmetric(is_tall ? compute_column_gram(values, run)
                                                           : compute_row_gram(values, run));
  const Eigen::ArrayXd variances =
      eigen.values.array().max(0.0) /
      compute_median_above(eigen.values, rank_tolerance * eigen.values[0]);
  Eigen::ArrayXd gains = (1 + variances / damping_threshold).inverse();
  if (noise_variance > 0) gains *= variances / (variances + noise_variance);
  const Matrix vectors = eigen.vectors.cast<float>();
  const Matrix filter =
      multiply(vectors.transpose() * gains.cast<float>().matrix().asDiagonal(), vectors, run);
  Matrix filtered = is_tall ? multiply(values, filter, run) : multiply(filter, values, run);
  normalise_samples(filtered);
  return filtered;
}

}  // namespace

ScaledExpression scale_expression(ConstMatrixRef expression, Baseline baseline) {
  ScaledExpression scaled{expression, VectorD::Ones(expression.rows()), {}};
  Matrix& values = scaled.values;
  const bool is_trainable = values.cols() >= min_training_samples;
  const bool has_offset = values.rows() >= min_genes_for_offset;

  // Fold changes are centred only if their common component would mask the variation.
  const Vector gene_means = values.rowwise().mean();
  if (baseline == Baseline::mean || (is_trainable && has_dominant_means(values, gene_means))) {
    values.colwise() -= gene_means;
  }
  if (has_offset) subtract_sample_means(values);
  if (is_trainable) scaled.gene_scales = compute_gene_scales(values);
  if (has_offset) {
    scaled.offset_weights = scaled.gene_scales.cwiseAbs2() / scaled.gene_scales.squaredNorm();
    subtract_sample_offsets(values, scaled.offset_weights);
  }
  values.array().colwise() *= scaled.gene_scales.cast<float>().array();
  const double squared_norm = values.cast<double>().squaredNorm();
  if (squared_norm > 0) {
    scaled.overall_rms = std::sqrt(squared_norm / static_cast<double>(values.size()));
  }
  normalise_samples(values);
  return scaled;
}

Matrix damp_leading_components(const Matrix& scaled, const RunContext& run) {
  return filter_components(scaled, 0, run);
}

Matrix compute_response_sizes(const Matrix& responses, ResponseSizeModel model,
                              const RunContext& run) {
  // Limits the weight of a gene that almost never responds.
  constexpr float min_relative_size = 0.01F;
  Matrix sizes = responses.cwiseAbs();
  const Vector gene_means = sizes.rowwise().mean();
  const float overall_mean = gene_means.mean();
  if (overall_mean == 0) return sizes;
  if (model == ResponseSizeModel::additive) {
    sizes.colwise() -= gene_means;
  } else {
    const Vector relative_means = gene_means / overall_mean;
    const Eigen::RowVectorXf sample_means = sizes.colwise().mean();
    sizes.noalias() -= relative_means * sample_means;
    sizes.array().colwise() *= (relative_means.array() + min_relative_size).rsqrt().eval();
  }
  subtract_sample_means(sizes);
  normalise_samples(sizes);
  if (model == ResponseSizeModel::additive) return sizes;
  return filter_components(sizes, 1, run);
}

ScreenResponses compute_screen_responses(ConstMatrixRef expression, Baseline baseline,
                                         const RunContext& run, ResponseSizeModel size_model) {
  ScreenResponses responses;
  responses.signed_response =
      damp_leading_components(scale_expression(expression, baseline).values, run);
  responses.size = compute_response_sizes(responses.signed_response, size_model, run);
  return responses;
}

}  // namespace regwire
