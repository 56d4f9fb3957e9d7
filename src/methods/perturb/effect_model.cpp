#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "methods/perturb/ridge_map.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/perturb.hpp"

namespace regwire {
namespace {

/// The weight of a pair that is not an edge. Yeast forecasts are equally accurate from 0.03 to 0.1.
constexpr float background_weight = 0.05F;
/// The tails of this fraction of the samples are outliers, such as shallow cells.
constexpr double range_quantile = 0.01;
/// With fewer samples, a high correlation of mRNA and activity is common by chance.
constexpr Index min_coupling_sample_count = 10;
/// An effect is relayed only over edges that are more probable than not.
constexpr float min_cascade_probability = 0.5F;
/// Caps the penalty, on the correlation scale, that lets collinear TFs share a downstream TF.
constexpr double max_cascade_ridge = 0.1;

void validate_effect_inputs(const Matrix& expression, const Matrix& activities,
                            const SparseMatrix& probabilities, const std::vector<int>& tf_rows) {
  constexpr Index min_sample_count = 3;
  if (activities.cols() != expression.cols() || probabilities.rows() != expression.rows() ||
      probabilities.cols() != activities.rows() || std::ssize(tf_rows) != activities.rows() ||
      std::ranges::any_of(tf_rows, [&](int row) { return row >= expression.rows(); })) {
    throw InputError(
        fmt::format("shape mismatch: expression is {} x {}, activities {} x {} and probabilities "
                    "{} x {}; tf_rows "
                    "has {} entries, each of which must be a row of expression or -1",
                    expression.rows(), expression.cols(), activities.rows(), activities.cols(),
                    probabilities.rows(), probabilities.cols(), tf_rows.size()));
  }
  if (expression.cols() < min_sample_count) {
    throw InputError(fmt::format("forecasts require at least {} samples, but there are {}",
                                 min_sample_count, expression.cols()));
  }
  if (!expression.allFinite() || !activities.allFinite()) {
    throw InputError("the expression and the activities must be finite");
  }
}

ObservedRange compute_observed_range(const Matrix& values, Index row) {
  const std::vector<double> samples(values.row(row).begin(), values.row(row).end());
  return {static_cast<float>(compute_quantile(samples, range_quantile)),
          static_cast<float>(compute_quantile(samples, 1 - range_quantile))};
}

/// Standardises the rows of `values`, and returns their original standard deviations.
Vector standardise_and_get_deviations(Matrix& values) {
  Vector deviations(values.rows());
  for (Index row = 0; row < values.rows(); ++row) {
    const auto samples = values.row(row).array();
    const bool is_constant = samples.minCoeff() == samples.maxCoeff();
    deviations[row] = is_constant ? 0 : std::sqrt((samples - samples.mean()).square().mean());
  }
  standardise_rows(values);
  return deviations;
}

/// Maps a regulon's coherence to [0, 1). A random regulon has a coherence of at most about 1, which
/// arises because the activity is estimated from these genes; that maps to 0.11, and 2 to 0.5.
float to_confidence(float coherence) {
  constexpr float half_confidence_coherence = 2;
  const float odds = std::pow(std::max(coherence, 0.0F) / half_confidence_coherence, 3.0F);
  return odds / (1 + odds);
}

/// The sum, over a TF's edges, of the probability times the target's squared correlation with the
/// TF's row of the ridge map, in excess of the mean over all genes.
/// @param coefficients TFs x genes
/// @param regulons TFs x genes: the edge probabilities
float compute_coherence(const Matrix& coefficients, const Matrix& map, const SparseMatrix& regulons,
                        Index tf) {
  const float scale = map.row(tf).squaredNorm() * static_cast<float>(map.cols());
  if (scale == 0) return 0;
  const float background = coefficients.row(tf).cwiseAbs2().mean();
  float excess = 0;
  for (SparseMatrix::InnerIterator edge(regulons, tf); edge; ++edge) {
    excess += edge.value() *
              (coefficients(tf, edge.index()) * coefficients(tf, edge.index()) - background);
  }
  return excess / scale;
}

/// Both matrices have standardised rows. The bound on the confidence excludes a TF whose activity
/// follows its mRNA only because its own gene dominates its regulon.
std::vector<bool> flag_relay_tfs(const Matrix& expression, const Matrix& activities,
                                 const std::vector<int>& tf_rows, const Vector& confidences,
                                 double min_coupling) {
  std::vector<bool> is_relay(tf_rows.size());
  if (activities.cols() < min_coupling_sample_count) return is_relay;
  for (Index tf = 0; tf < activities.rows(); ++tf) {
    if (tf_rows[tf] < 0 || confidences[tf] < low_forecast_confidence) continue;
    const double correlation = expression.row(tf_rows[tf]).dot(activities.row(tf)) /
                               static_cast<double>(activities.cols());
    is_relay[tf] = std::min(correlation * correlation, 1.0) > min_coupling;
  }
  return is_relay;
}

/// Regresses the activity of each relay TF on the activities of its gene's regulators.
SparseMatrix fit_cascade(const Matrix& activities, const Vector& deviations,
                         const SparseMatrix& probabilities, const std::vector<int>& tf_rows,
                         const std::vector<bool>& is_relay, double ridge) {
  const auto sample_count = static_cast<double>(activities.cols());
  std::vector<Triplet> links;
  for (int tf = 0; tf < activities.rows(); ++tf) {
    if (!is_relay[tf]) continue;
    std::vector<int> parents;
    for (SparseMatrix::InnerIterator edge(probabilities, tf_rows[tf]); edge; ++edge) {
      if (edge.index() != tf && edge.value() > min_cascade_probability &&
          deviations[edge.index()] > 0) {
        parents.push_back(edge.index());
      }
    }
    if (parents.empty()) continue;
    const MatrixD predictors = activities(parents, Eigen::all).cast<double>();
    MatrixD gram = predictors * predictors.transpose() / sample_count;
    gram.diagonal().array() += std::min(ridge, max_cascade_ridge);
    const MatrixD response = activities.row(tf).cast<double>();
    const MatrixD slopes = solve_gram(gram, predictors * response.transpose() / sample_count);
    for (Index index = 0; index < std::ssize(parents); ++index) {
      const int parent = parents[index];
      const float weight =
          probabilities.coeff(tf_rows[tf], parent) * deviations[tf] / deviations[parent];
      links.emplace_back(parent, tf, weight * static_cast<float>(slopes(index, 0)));
    }
  }
  SparseMatrix cascade(activities.rows(), activities.rows());
  cascade.setFromTriplets(links.begin(), links.end());
  return cascade;
}

}  // namespace

EffectModel fit_effect_model(Matrix expression, Matrix activities,
                             const SparseMatrix& probabilities, const std::vector<int>& tf_rows,
                             const EffectOptions& options, const RunContext& run) {
  validate_effect_inputs(expression, activities, probabilities, tf_rows);
  const Index tf_count = activities.rows();
  EffectModel model{.confidences = Vector(tf_count),
                    .net_signs = std::vector<int>(tf_count),
                    .tf_rows = tf_rows,
                    .activity_ranges = std::vector<ObservedRange>(tf_count),
                    .mrna_ranges = std::vector<ObservedRange>(tf_count)};
  run.parallel_for(tf_count, [&](Index tf) {
    model.activity_ranges[tf] = compute_observed_range(activities, tf);
    if (tf_rows[tf] >= 0) model.mrna_ranges[tf] = compute_observed_range(expression, tf_rows[tf]);
  });
  const Vector gene_deviations = standardise_and_get_deviations(expression);
  const Vector activity_deviations = standardise_and_get_deviations(activities);

  // A TF with more expected targets is a priori more likely to regulate any one gene.
  const SparseMatrix regulons = probabilities.transpose();
  Vector prior_variances = regulons * Vector::Ones(regulons.cols());
  prior_variances = (activity_deviations.array() > 0).select(prior_variances, 0);
  if (!(prior_variances.sum() > 0) || gene_deviations.isZero(0)) {
    throw InputError("no TF has both an edge of nonzero probability and an activity that varies");
  }
  const RidgeMap ridge =
      fit_ridge_map(expression, activities, prior_variances / prior_variances.sum(), run);
  model.ridge = ridge.penalty;
  model.effects = multiply_transposed(ridge.map, expression, run);
  run.parallel_for(tf_count, [&](Index tf) {
    model.confidences[tf] =
        to_confidence(compute_coherence(model.effects, ridge.map, regulons, tf));
  });
  const std::vector<bool> is_relay =
      flag_relay_tfs(expression, activities, tf_rows, model.confidences, options.min_coupling);
  model.cascade =
      fit_cascade(activities, activity_deviations, probabilities, tf_rows, is_relay, ridge.penalty);

  run.parallel_for(tf_count, [&](Index tf) {
    Vector weights = Vector::Constant(expression.rows(), background_weight);
    float net_effect = 0;
    for (SparseMatrix::InnerIterator edge(regulons, tf); edge; ++edge) {
      weights[edge.index()] += (1 - background_weight) * edge.value();
      net_effect += edge.value() * model.effects(tf, edge.index());
    }
    if (is_relay[tf]) weights[tf_rows[tf]] = 1;
    model.net_signs[tf] = net_effect < 0 ? -1 : 1;
    if (activity_deviations[tf] == 0) return;
    model.effects.row(tf).array() *=
        weights.cwiseProduct(gene_deviations).transpose().array() / activity_deviations[tf];
  });
  return model;
}

}  // namespace regwire
