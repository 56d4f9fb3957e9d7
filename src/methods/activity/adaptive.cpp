#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "methods/activity/regulons.hpp"
#include "methods/activity/scaled_expression.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/activity.hpp"

namespace regwire {
namespace {

/// The relative change in an edge's weight per standard error of its correlation.
constexpr double reweighting_step = 0.3;
/// The sample count at which the weight of the data against the prior stops growing.
constexpr double max_effective_samples = 200;
/// Compendia of conditions measured 3 to 5, and perturbation screens 6 to 14.
constexpr double min_screen_kurtosis = 5.5;
/// The samples that the centring and the activity itself use up. With no more, no edge is
/// reweighted.
constexpr double reserved_sample_count = 4;
/// Reweighting on unrelated targets inflates an activity by at most this multiple of its norm. At
/// 0.25, simulated activities were recovered less well; without a limit, large regulons reached
/// three times their effect on shuffled genes in a 3 v 3 experiment.
constexpr double max_null_inflation = 1;
/// An edge of a signed network keeps at least this fraction of its prior weight.
constexpr double min_relative_weight = 0.01;
/// The weight of the absolute responses against the signed ones, tuned on one mammalian and two
/// yeast screens.
constexpr double response_size_weight = 2;

/// The normal equations of the ridge regression, with the sample's offset as an unpenalised term.
/// They are scaled so that a TF without shared targets is not shrunk.
MatrixD make_ridge_system(const Strengths& weights, const ScaledExpression& scaled, double ridge) {
  MatrixD gram = compute_regulon_gram(weights, ridge);
  if (scaled.offset_weights.size() > 0) {
    const VectorD offset_overlaps = weights.transpose() * scaled.gene_scales.normalized();
    gram.noalias() -= offset_overlaps * offset_overlaps.transpose();
  }
  return gram / (1 + ridge);
}

/// For each edge, the correlation of its target with the TF's activity without that target.
Eigen::ArrayXd compute_edge_correlations(const Matrix& responses, const Strengths& weights,
                                         const Matrix& activities, const RunContext& run) {
  constexpr Index genes_per_block = 1024;
  constexpr double cancellation_limit = 1e-4;
  const Eigen::ArrayXd target_counts = count_regulon_targets(weights);
  const VectorD activity_squares = activities.rowwise().squaredNorm().cast<double>();
  const int* row_starts = weights.outerIndexPtr();
  Eigen::ArrayXd correlations = Eigen::ArrayXd::Zero(weights.nonZeros());
  run.parallel_blocks(weights.rows(), genes_per_block, [&](Index first, Index size) {
    for (Index gene = first; gene < first + size; ++gene) {
      const double gene_square = responses.row(gene).squaredNorm();
      if (gene_square == 0) continue;
      for (Index edge = row_starts[gene]; edge < row_starts[gene + 1]; ++edge) {
        const int tf = weights.innerIndexPtr()[edge];
        const double weight = weights.valuePtr()[edge];
        const double product = activities.row(tf).dot(responses.row(gene));
        const double remainder_square =
            activity_squares[tf] - weight * (2 * product - weight * gene_square);
        if (target_counts[tf] > 1 && remainder_square > cancellation_limit * activity_squares[tf]) {
          correlations[edge] =
              (product - weight * gene_square) / std::sqrt(gene_square * remainder_square);
        }
      }
    }
  });
  return correlations;
}

/// For each TF, the mean squared correlation of its activity with an arbitrary gene. Its inverse is
/// the effective sample count, which is near 1 if one contrast dominates the data.
Eigen::ArrayXd estimate_null_variances(const Matrix& responses, Matrix activities,
                                       const RunContext& run) {
  constexpr Index max_gene_count = 1000;
  Matrix genes =
      responses(make_spaced_indices(responses.rows(), max_gene_count), Eigen::indexing::all);
  normalise_rows(genes);
  normalise_rows(activities);
  const Eigen::ArrayXd variances =
      multiply_transposed(activities, genes, run).rowwise().squaredNorm().cast<double>() /
      static_cast<double>(genes.rows());
  return variances.max(1 / static_cast<double>(responses.cols()));
}

/// For each TF, the relative change in an edge's weight per unit of correlation. Even unrelated
/// targets add step * sqrt(targets) * null variance times the activity to itself, which is limited.
Eigen::ArrayXd choose_reweighting_steps(const Eigen::ArrayXd& target_counts,
                                        const Eigen::ArrayXd& null_variances, double sample_count) {
  const double max_step =
      reweighting_step * std::sqrt(std::min(sample_count, max_effective_samples));
  const Eigen::ArrayXd steps =
      (max_null_inflation / (target_counts.max(1.0).sqrt() * null_variances)).min(max_step);
  return (1 - reserved_sample_count / sample_count) * steps;
}

/// The prior's weights, updated by the edge correlations, at unit norm for each TF.
Strengths reweight_edges(const Strengths& prior, const Matrix& responses,
                         const ScaledExpression& scaled, const AdaptiveOptions& options,
                         const RunContext& run) {
  Strengths weights = prior;
  const auto sample_count = static_cast<double>(responses.cols());
  if (sample_count <= reserved_sample_count) return weights;
  const bool is_signed = (prior.coeffs() < 0).any();
  const Eigen::ArrayXd target_counts = count_effective_targets(prior);
  for (int round = 0; round < options.reweighting_rounds; ++round) {
    run.report_progress({"Reweighting edges", round, options.reweighting_rounds});
    const Matrix activities = solve_gram(make_ridge_system(weights, scaled, options.ridge),
                                         ActivityMap{weights, {}, {}}.apply(responses, run))
                                  .cast<float>();
    weights.coeffs() =
        prior.coeffs().sign() * compute_edge_correlations(responses, weights, activities, run);
    scale_regulons(weights, choose_reweighting_steps(
                                target_counts, estimate_null_variances(responses, activities, run),
                                sample_count));
    // Only in an unsigned network can the data change the sign of an edge, and never of a regulon.
    Eigen::ArrayXd factors = 1 + weights.coeffs();
    if (is_signed) factors = factors.max(min_relative_weight);
    weights.coeffs() = factors * prior.coeffs();
    const Eigen::ArrayXd agreement = sum_by_regulon(weights, weights.coeffs() * prior.coeffs());
    scale_regulons(weights, 1 - 2 * (agreement < 0).cast<double>());
    normalise_regulons(weights);
  }
  return weights;
}

double compute_mean_kurtosis(const MatrixD& activities) {
  double kurtosis_sum = 0;
  double tf_count = 0;
  for (Index tf = 0; tf < activities.rows(); ++tf) {
    const Eigen::ArrayXd squares =
        (activities.row(tf).array() - activities.row(tf).mean()).square();
    if (squares.sum() == 0) continue;
    kurtosis_sum += squares.square().mean() / (squares.mean() * squares.mean());
    ++tf_count;
  }
  return tf_count > 0 ? kurtosis_sum / tf_count : 0;
}

/// Adds the targets' absolute responses to the absolute activities, since responses with unknown or
/// wrong signs cancel in a sum. The term is divided by the activities' mean square, and genes with
/// many regulators, which respond to most perturbations, are down-weighted.
void add_response_sizes(AdaptiveFit& fit, const Strengths& prior, const VectorD& shrinkage,
                        const Matrix& responses, const RunContext& run) {
  auto activities = fit.screen_activities.array();
  fit.size_weights = weight_by_degree(prior, 0.5);
  normalise_regulons(fit.size_weights);
  scale_regulons(fit.size_weights,
                 shrinkage * response_size_weight / std::max(1.0, activities.square().mean()));
  const MatrixD sizes = ActivityMap{fit.size_weights, {}, {}}.apply(
      compute_response_sizes(responses, ResponseSizeModel::multiplicative, run), run);
  activities = activities.sign() * (activities.abs() + sizes.array()).max(0.0);
}

}  // namespace

AdaptiveFit fit_adaptive_activities(ConstMatrixRef expression, const Strengths& network,
                                    Baseline baseline, const AdaptiveOptions& options,
                                    const RunContext& run) {
  if (expression.rows() != network.rows() || expression.size() == 0) {
    throw InputError(fmt::format(
        "the expression matrix ({} x {}) must be non-empty and have the network's {} rows",
        expression.rows(), expression.cols(), network.rows()));
  }
  const ScaledExpression scaled = scale_expression(expression, baseline);
  const bool is_trainable = expression.cols() >= min_training_samples;
  const Matrix responses = is_trainable ? damp_leading_components(scaled.values, run) : Matrix();

  Strengths prior = network;
  prior.makeCompressed();
  normalise_regulons(prior);
  const VectorD shrinkage = (count_regulon_targets(prior) / min_reliable_targets).min(1.0);

  AdaptiveFit fit;
  fit.gene_scales = scaled.gene_scales;
  ActivityMap& map = fit.map;
  map.weights = reweight_edges(prior, responses, scaled, options, run);
  map.mixing =
      shrinkage.asDiagonal() * solve_gram(make_ridge_system(map.weights, scaled, options.ridge),
                                          MatrixD::Identity(network.cols(), network.cols()));
  fit.kurtosis = compute_mean_kurtosis(map.apply(scaled.values, run));
  fit.is_screen = is_trainable && options.is_screen.value_or(fit.kurtosis >= min_screen_kurtosis);
  if (fit.is_screen) {
    fit.screen_activities = map.apply(responses, run);
    add_response_sizes(fit, prior, shrinkage, responses, run);
    return fit;
  }

  // All samples share one scale, so that a sample with small changes has small activities.
  map.mixing /= scaled.overall_rms;
  for (Index gene = 0; gene < map.weights.rows(); ++gene) {
    map.weights.row(gene) *= scaled.gene_scales[gene];
  }
  map.offset_weights = scaled.offset_weights;
  return fit;
}

}  // namespace regwire
