#include "regwire/methods/linear_models.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "methods/activity/regulons.hpp"
#include "methods/activity/target_summation.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// A difference of sums of squares below this fraction of them is rounding error.
constexpr double cancellation_tolerance = 1e-13;

}  // namespace

LinearModel::LinearModel(const Strengths& network, bool is_multivariate)
    : weights_(network), inverse_standard_errors_(VectorD::Ones(network.cols())) {
  weights_.makeCompressed();
  const auto gene_count = static_cast<double>(network.rows());
  const VectorD ones = VectorD::Ones(network.rows());
  const Eigen::ArrayXd weight_sums = weights_.transpose() * ones;
  const Eigen::ArrayXd squared_norms = weights_.cwiseAbs2().transpose() * ones;
  const Eigen::ArrayXd centred_squares = squared_norms - weight_sums.square() / gene_count;
  const Eigen::ArrayXd factors = (centred_squares > cancellation_tolerance * squared_norms)
                                     .select(centred_squares.rsqrt(), 0.0);
  scale_regulons(weights_, factors);

  double rank = 1;
  if (is_multivariate) {
    const VectorD intercept_overlaps = weight_sums * factors / std::sqrt(gene_count);
    const MatrixD correlations =
        compute_regulon_gram(weights_) - intercept_overlaps * intercept_overlaps.transpose();
    inverse_correlations_ =
        solve_gram(correlations, MatrixD::Identity(network.cols(), network.cols()));
    rank = std::round(inverse_correlations_.cwiseProduct(correlations).sum());
    inverse_standard_errors_ =
        (factors > 0).select(inverse_correlations_.diagonal().array().rsqrt(), 0.0);
  }
  degrees_of_freedom_ = gene_count - rank - 1;
  if (degrees_of_freedom_ < 1) {
    throw InputError(
        fmt::format("`method` {} needs at least {} genes for this network, but there are {}",
                    is_multivariate ? "mlm" : "ulm", rank + 2, gene_count));
  }
}

ActivityMap LinearModel::make_map() const {
  ActivityMap map{weights_, {}, {}};
  if (inverse_correlations_.size() > 0) {
    map.mixing = inverse_standard_errors_.asDiagonal() * inverse_correlations_;
  }
  map.offset_weights = VectorD::Constant(weights_.rows(), 1 / static_cast<double>(weights_.rows()));
  return map;
}

LinearScores LinearModel::score_samples(ConstMatrixRef expression) const {
  return score_sums(TargetSummation(weights_, make_map().offset_weights).sum_samples(expression));
}

LinearScores LinearModel::score_sums(const SampleSums& sums) const {
  const auto gene_count = static_cast<double>(weights_.rows());
  const Eigen::ArrayXd min_residuals =
      (cancellation_tolerance * sums.squared_norms.array()).max(std::numeric_limits<double>::min());
  Eigen::ArrayXd residuals =
      sums.squared_norms.array() - gene_count * sums.offsets.array().square();
  const bool is_multivariate = inverse_correlations_.size() > 0;
  MatrixD slopes;
  if (is_multivariate) {
    slopes.noalias() = inverse_correlations_ * sums.target_sums;
    residuals -= slopes.cwiseProduct(sums.target_sums).colwise().sum().transpose().array();
  }
  const VectorD scales =
      (sums.squared_norms.array() > 0)
          .select((degrees_of_freedom_ / residuals.max(min_residuals)).sqrt(), 0.0);

  LinearScores scores{Matrix(sums.target_sums.rows(), sums.target_sums.cols()),
                      scales.cast<float>()};
  if (is_multivariate) {
    scores.t_values =
        (inverse_standard_errors_.asDiagonal() * slopes * scales.asDiagonal()).cast<float>();
    return scores;
  }
  Eigen::ArrayXd t_values(scales.size());
  for (Index tf = 0; tf < scores.t_values.rows(); ++tf) {
    const auto slope = sums.target_sums.row(tf).transpose().array();
    t_values = std::sqrt(degrees_of_freedom_) * slope /
               (residuals - slope.square()).max(min_residuals).sqrt();
    scores.t_values.row(tf) = t_values.cast<float>().transpose();
  }
  return scores;
}

}  // namespace regwire
