#include "methods/infer/edge_attributes.hpp"

#include <algorithm>
#include <cmath>

#include "methods/infer/evidence_sources.hpp"
#include "methods/infer/fisher_scoring.hpp"
#include "methods/infer/hyperparameters.hpp"
#include "methods/infer/log_odds.hpp"

namespace regwire::inference {
namespace {

Eigen::ArrayXd clamp_log_odds(const Eigen::ArrayXd& log_odds) {
  constexpr double limit = 30;
  return log_odds.max(-limit).min(limit);
}

Eigen::ArrayXd to_probabilities(const Eigen::ArrayXd& log_odds) {
  return 1 / (1 + (-clamp_log_odds(log_odds)).exp());
}

/// Three centred columns per prior: membership, the confidence quantile q, and log(1 - q).
MatrixD build_attribute_design(const Labels& labels) {
  constexpr double min_tail = 1e-3;
  const Eigen::ArrayXXd ranks = labels.ranks.cast<double>();
  const Eigen::ArrayXXd membership = (ranks > 0).cast<double>();
  MatrixD design(labels.edge_count(), 3 * ranks.cols());
  design << membership.matrix(), (membership * (2 * ranks - 1)).matrix(),
      (membership * (1 - ranks).max(min_tail).log() - membership * std::log(0.5)).matrix();
  design.rowwise() -= design.colwise().mean().eval();
  return design;
}

}  // namespace

bool has_varying_attributes(const Labels& labels) {
  return labels.ranks.colwise().maxCoeff() != labels.ranks.colwise().minCoeff();
}

EdgeReliability fit_edge_reliability(const Labels& labels, const Vector& log_odds) {
  constexpr double min_fraction = 0.01;
  constexpr double max_fraction = 0.99;
  constexpr double tolerance = 0.05;
  const MatrixD design = build_attribute_design(labels);
  const Eigen::ArrayXd edge_log_odds = log_odds.cast<double>();
  const double baseline =
      to_log_odds(std::clamp(to_probabilities(edge_log_odds).mean(), min_fraction, max_fraction));

  // An edge's evidence has the likelihood fraction * ratio + (1 - fraction).
  const Eigen::ArrayXd ratio = clamp_log_odds(edge_log_odds - baseline).exp();
  const auto compute_terms = [&](const VectorD& effects) {
    const Eigen::ArrayXd fraction = to_probabilities((design * effects).array() + baseline);
    const Eigen::ArrayXd mixture = fraction * ratio + 1 - fraction;
    const MatrixD scores =
        design.array().colwise() * (fraction - fraction * ratio / mixture).eval();
    LikelihoodTerms terms;
    terms.loss = -mixture.log().sum();
    terms.gradient = scores.colwise().sum().transpose();
    terms.information = scores.transpose() * scores;
    return terms;
  };
  const GaussianPrior prior{
      VectorD::Zero(design.cols()),
      VectorD::Constant(design.cols(), hyperparameters.attributes.effect_precision)};
  const Optimum optimum = run_fisher_scoring(compute_terms, prior.mean, prior, tolerance);
  const VectorD shift = design * optimum.parameters;
  return {to_probabilities(shift.array() + baseline).cast<float>(), shift.cast<float>()};
}

Vector compute_sign_log_ratios(const Labels& labels, const Vector& cosines,
                               const Vector& log_odds) {
  constexpr double pseudocount = 0.5;
  const Vector relative_signs = compute_relative_signs(labels);
  MatrixD sign_counts = MatrixD::Zero(labels.tf_count(), 2);
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    if (relative_signs[edge] != 0) ++sign_counts(labels.get_tf(edge), relative_signs[edge] > 0);
  }
  // The log-odds of an edge's sign, from the other signs of its TF.
  Eigen::ArrayXd null_log_odds = Eigen::ArrayXd::Zero(labels.edge_count());
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    if (relative_signs[edge] == 0) continue;
    const bool is_majority = relative_signs[edge] > 0;
    const auto counts = sign_counts.row(labels.get_tf(edge));
    null_log_odds[edge] =
        std::log((counts[is_majority] - 1 + pseudocount) / (counts[!is_majority] + pseudocount));
  }
  const Eigen::ArrayXd agreement = relative_signs.cwiseProduct(cosines).cast<double>();
  const Eigen::ArrayXd null_probability = to_probabilities(null_log_odds);
  const Eigen::ArrayXd real_probability = to_probabilities(log_odds.cast<double>());

  Eigen::ArrayXd best_ratio = Eigen::ArrayXd::Ones(labels.edge_count());
  double best_gain = hyperparameters.attributes.min_sign_gain;
  for (const double slope : hyperparameters.attributes.sign_slopes) {
    const Eigen::ArrayXd ratio =
        to_probabilities(null_log_odds + slope * agreement) / null_probability;
    const double gain = (real_probability * ratio + 1 - real_probability).log().sum();
    if (gain > best_gain) {
      best_gain = gain;
      best_ratio = ratio;
    }
  }
  return best_ratio.log().cast<float>();
}

}  // namespace regwire::inference
