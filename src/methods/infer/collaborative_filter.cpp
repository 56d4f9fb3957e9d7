#include "methods/infer/collaborative_filter.hpp"

#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "methods/infer/hyperparameters.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire::inference {
namespace {

float get_gene_weight(const Labels& labels, Index row) {
  return 1 / std::sqrt(labels.get_tfs(row).size() + 1.0F);
}

/// The weighted prior row times `matrix` (TFs x TFs).
Eigen::RowVectorXf multiply_prior_row(const Labels& labels, Index row, const Matrix& matrix) {
  Eigen::RowVectorXf sum = Eigen::RowVectorXf::Zero(labels.tf_count());
  for (const int tf : labels.get_tfs(row)) sum += matrix.row(tf);
  return sum * get_gene_weight(labels, row);
}

struct RegulonMoments {
  Matrix gram;  ///< TFs x TFs, of the weighted prior.
  Vector sums;  ///< Its column sums.
};

RegulonMoments compute_regulon_moments(const Labels& labels, const RunContext& run) {
  const Eigen::SparseMatrix<float, Eigen::ColMajor> columns = labels.weights;
  RegulonMoments moments{Matrix::Zero(labels.tf_count(), labels.tf_count()),
                         Vector::Zero(labels.tf_count())};
  run.parallel_for(labels.tf_count(), [&](Index tf) {
    for (decltype(columns)::InnerIterator edge(columns, tf); edge; ++edge) {
      const float weight = get_gene_weight(labels, edge.row());
      moments.sums[tf] += weight;
      for (const int other : labels.get_tfs(edge.row())) moments.gram(tf, other) += weight * weight;
    }
  });
  return moments;
}

Vector invert_positive_values(const Eigen::ArrayXf& values) {
  constexpr float min_value = 1e-20F;
  return (values > min_value).select(values.inverse(), 0);
}

/// @param scales of the columns of `filter.similarities`
double compute_predictive_gain(const CollaborativeFilter& filter, const Matrix& gram,
                               const Vector& scales) {
  constexpr Index max_row_count = 1000;
  constexpr float min_norm_product = 1e-6F;
  const Labels& labels = *filter.labels;
  const std::vector<int> rows = labels.find_labelled_rows();
  const std::vector<int> sample = make_spaced_indices(std::ssize(rows), max_row_count);
  const Vector squared_norms = gram.diagonal();
  double pair_score_sum = 0;
  double edge_score_sum = 0;
  double edge_count = 0;
  for (const int row : select_elements(rows, sample)) {
    pair_score_sum +=
        (multiply_prior_row(labels, row, filter.similarities).array() + 1).log().sum();
    const float weight = get_gene_weight(labels, row);
    const float own_term = weight * weight;
    for (const int tf : labels.get_tfs(row)) {
      float sum = 0;
      for (const int other : labels.get_tfs(row)) {
        const float overlap = gram(tf, other) - own_term;
        const float norm_product =
            (squared_norms[tf] - own_term) * (squared_norms[other] - own_term);
        if (other == tf || norm_product < min_norm_product) continue;
        const float squared_cosine = overlap * overlap / norm_product;
        sum += squared_cosine * squared_cosine;
      }
      edge_score_sum += std::log1p(weight * scales[tf] * sum);
      ++edge_count;
    }
  }
  const double pair_count = std::ssize(sample) * (squared_norms.array() > 0).count();
  return edge_score_sum / std::max(edge_count, 1.0) - pair_score_sum / pair_count;
}

}  // namespace

Eigen::RowVectorXf CollaborativeFilter::score_row(Index row) const {
  if (labels->get_tfs(row).empty()) return Eigen::RowVectorXf::Zero(labels->tf_count());
  return (multiply_prior_row(*labels, row, similarities).array() + 1).log() +
         hyperparameters.ranking.filter_regression_weight *
             multiply_prior_row(*labels, row, coefficients).array();
}

CollaborativeFilter fit_collaborative_filter(const Labels& labels, const RunContext& run) {
  const auto [gram, sums] = compute_regulon_moments(labels, run);
  const Vector inverse_norms = invert_positive_values(gram.diagonal().cwiseSqrt());
  const Matrix cosines = inverse_norms.asDiagonal() * gram * inverse_norms.asDiagonal();
  const Vector mean_row = sums / labels.row_count();

  CollaborativeFilter filter{.labels = &labels, .similarities = cosines.cwiseAbs2().cwiseAbs2()};
  filter.similarities.diagonal().setZero();
  const Vector scales = invert_positive_values(filter.similarities * mean_row);
  filter.similarities *= scales.asDiagonal();
  filter.predictive_gain = compute_predictive_gain(filter, gram, scales);

  // A column of the inverse is proportional to minus that regulon's regression coefficients.
  const MatrixD identity = MatrixD::Identity(labels.tf_count(), labels.tf_count());
  const MatrixD inverse = solve_gram(
      cosines.cast<double>() + hyperparameters.ranking.filter_ridge * identity, identity);
  Matrix& coefficients = filter.coefficients =
      -(inverse_norms.asDiagonal() * inverse.cast<float>());
  coefficients.diagonal().setZero();
  const Eigen::ArrayXf mean_squares =
      multiply(gram, coefficients, run).cwiseProduct(coefficients).colwise().sum().transpose() /
      labels.row_count();
  const Eigen::ArrayXf means = coefficients.transpose() * mean_row;
  coefficients *=
      invert_positive_values((mean_squares - means.square()).max(0).sqrt()).asDiagonal();
  return filter;
}

}  // namespace regwire::inference
