#include "methods/infer/label_noise_model.hpp"

#include <algorithm>
#include <cmath>

#include "methods/infer/fisher_scoring.hpp"
#include "methods/infer/log_odds.hpp"

namespace regwire::inference {
namespace {

/// The layout of the parameter vector, after the coefficients.
enum ParameterIndex : std::uint8_t {
  size_slope_index = feature_count,
  intercept_index,
  sensitivity_index,
  uniform_error_index,
  parameter_count
};

constexpr float min_label_probability = 1e-9F;

VectorD to_parameters(const LabelNoiseModel& model) {
  VectorD parameters(parameter_count);
  parameters << model.coefficients.cast<double>(), model.size_slope, model.intercept,
      model.sensitivity_log_odds, model.uniform_error_log_odds;
  return parameters;
}

LabelNoiseModel apply_parameters(LabelNoiseModel model, const VectorD& parameters) {
  model.coefficients = parameters.head(feature_count).cast<float>();
  model.size_slope = parameters[size_slope_index];
  model.intercept = parameters[intercept_index];
  model.sensitivity_log_odds = parameters[sensitivity_index];
  model.uniform_error_log_odds = parameters[uniform_error_index];
  return model;
}

GaussianPrior make_parameter_prior(const LabelNoiseModel& model) {
  constexpr double fixed_precision = 1e12;
  const auto& parameters = hyperparameters.model;
  GaussianPrior prior{VectorD::Zero(parameter_count),
                      VectorD::Constant(parameter_count, parameters.coefficient_precision)};
  for (int feature = 0; feature < feature_count; ++feature) {
    if (model.is_feature_excluded[feature]) prior.precision[feature] = fixed_precision;
  }
  prior.mean[size_slope_index] = 1;
  prior.precision[size_slope_index] = parameters.size_slope_precision;
  prior.precision[intercept_index] = parameters.intercept_precision;
  prior.precision[sensitivity_index] = parameters.sensitivity_precision;
  prior.precision[uniform_error_index] = parameters.uniform_error_precision;
  return prior;
}

/// Consecutive training pairs as a structure of arrays, so that the likelihood is vectorised.
struct PairBatch {
  Eigen::ArrayXf label;
  Eigen::ArrayXf weight;
  Eigen::ArrayXf log_size;
  Eigen::ArrayXf relative_size;
  Eigen::ArrayXf propensity;

  PairBatch(const TrainingSet& set, const Margins& margins, Index first, Index size)
      : label(size), weight(size), log_size(size), relative_size(size), propensity(size) {
    for (Index index = 0; index < size; ++index) {
      const TrainingPair& pair = set.pairs[first + index];
      label[index] = pair.is_in_prior();
      weight[index] = pair.weight;
      log_size[index] = margins.get_log_size(pair.tf, pair.is_in_prior());
      relative_size[index] = margins.get_relative_size(pair.tf, pair.is_in_prior());
      propensity[index] = margins.get_propensity(pair.row);
    }
  }
};

struct LabelPrediction {
  Eigen::ArrayXf real_probability;
  Eigen::ArrayXf probability;          ///< P(in prior).
  Eigen::ArrayXf log_odds_derivative;  ///< Of `probability`, in the log-odds of being real.
  Eigen::ArrayXf rate_derivative;      ///< Of `probability`, in the false positive rate.
};

LabelPrediction predict_labels(const Eigen::ArrayXf& log_odds,
                               const Eigen::ArrayXf& false_positive_rates, float sensitivity) {
  // The bounds keep products of these numbers out of the slow subnormal range.
  constexpr float max_log_odds = 20;
  constexpr float max_probability = 1 - 1e-6F;
  const float max_rate = hyperparameters.model.max_false_positive_rate;
  const Eigen::ArrayXf rates = false_positive_rates.min(max_rate);
  LabelPrediction prediction;
  const Eigen::ArrayXf& real = prediction.real_probability =
      1 / (1 + (-log_odds.max(-max_log_odds).min(max_log_odds)).exp());
  prediction.probability =
      (rates + (1 - rates) * sensitivity * real).max(min_label_probability).min(max_probability);
  prediction.log_odds_derivative = (1 - rates) * sensitivity * real * (1 - real);
  prediction.rate_derivative = (false_positive_rates < max_rate).select(1 - sensitivity * real, 0);
  return prediction;
}

/// @param derivatives of `probability`, as pairs x parameters
LikelihoodTerms compute_bernoulli_terms(const PairBatch& batch, const Eigen::ArrayXf& probability,
                                        Matrix derivatives) {
  const Eigen::ArrayXf variance = probability * (1 - probability);
  const Eigen::ArrayXf likelihood =
      batch.label * probability + (1 - batch.label) * (1 - probability);
  const Vector loss_derivative = batch.weight * (probability - batch.label) / variance;
  LikelihoodTerms terms;
  terms.loss = -(batch.weight * likelihood.log()).cast<double>().sum();
  const Vector gradient = derivatives.transpose() * loss_derivative;
  terms.gradient = gradient.cast<double>();
  derivatives.array().colwise() *= (batch.weight / variance).sqrt().eval();
  const Matrix information = derivatives.transpose() * derivatives;
  terms.information = information.cast<double>();
  return terms;
}

Eigen::ArrayXf compute_false_positive_rates(const LabelNoiseModel& model, const PairBatch& batch,
                                            double density) {
  const float uniform = to_probability(model.uniform_error_log_odds);
  const float mean_rate = (1 - model.true_fraction) * density;
  return mean_rate * batch.propensity * (uniform + (1 - uniform) * batch.relative_size);
}

LikelihoodTerms compute_shared_terms(const LabelNoiseModel& model, const PairBatch& batch,
                                     ConstMatrixRef features, double density) {
  const float sensitivity = model.get_sensitivity();
  const float uniform = to_probability(model.uniform_error_log_odds);
  const Eigen::ArrayXf rates = compute_false_positive_rates(model, batch, density);
  const Vector evidence = features * model.coefficients;
  const LabelPrediction prediction = predict_labels(
      evidence.array() + model.intercept + model.size_slope * batch.log_size, rates, sensitivity);
  Matrix derivatives(features.rows(), parameter_count);
  derivatives.leftCols(feature_count) = features.array().colwise() * prediction.log_odds_derivative;
  derivatives.col(size_slope_index) = prediction.log_odds_derivative * batch.log_size;
  derivatives.col(intercept_index) = prediction.log_odds_derivative;
  derivatives.col(sensitivity_index) =
      (1 - rates.min(hyperparameters.model.max_false_positive_rate)) * prediction.real_probability *
      sensitivity * (1 - sensitivity);
  const float uniform_derivative = (1 - model.true_fraction) * density * uniform * (1 - uniform);
  derivatives.col(uniform_error_index) = prediction.rate_derivative * uniform_derivative *
                                         batch.propensity * (1 - batch.relative_size);
  return compute_bernoulli_terms(batch, prediction.probability, std::move(derivatives));
}

TfEffect fit_tf_effect(const TrainingSet& set, const Margins& margins, const LabelNoiseModel& model,
                       Index tf) {
  enum : std::uint8_t { offset_index, slope_index, rate_index, effect_count };
  constexpr double tolerance = 0.01;
  const Index first = set.tf_offsets[tf];
  const Index size = set.tf_offsets[tf + 1] - first;
  if (size == 0) return {};
  const PairBatch batch(set, margins, first, size);
  const Vector evidence = set.features.middleRows(first, size) * model.coefficients;
  const float mean = (batch.weight * evidence.array()).sum() / batch.weight.sum();
  const Eigen::ArrayXf centred = evidence.array() - mean;
  const Eigen::ArrayXf shared_log_odds =
      evidence.array() + model.intercept + model.size_slope * batch.log_size;
  const Eigen::ArrayXf shared_rates = compute_false_positive_rates(model, batch, margins.density());

  const auto compute_terms = [&](const VectorD& parameters) {
    const Vector effects = parameters.cast<float>();
    const Eigen::ArrayXf rates = shared_rates * std::exp(effects[rate_index]);
    const LabelPrediction prediction =
        predict_labels(shared_log_odds + effects[offset_index] + effects[slope_index] * centred,
                       rates, model.get_sensitivity());
    Matrix derivatives(size, effect_count);
    derivatives.col(offset_index) = prediction.log_odds_derivative;
    derivatives.col(slope_index) = prediction.log_odds_derivative * centred;
    derivatives.col(rate_index) = prediction.rate_derivative * rates;
    return compute_bernoulli_terms(batch, prediction.probability, std::move(derivatives));
  };
  const auto& parameters = hyperparameters.model;
  const GaussianPrior prior{
      VectorD::Zero(effect_count),
      Eigen::Vector3d(parameters.tf_offset_precision, parameters.tf_slope_precision,
                      parameters.tf_false_positive_precision)};
  const Vector effects =
      run_fisher_scoring(compute_terms, prior.mean, prior, tolerance).parameters.cast<float>();
  return {.offset = effects[offset_index] - effects[slope_index] * mean,
          .slope = 1 + effects[slope_index],
          .false_positive_factor = std::exp(effects[rate_index])};
}

}  // namespace

float LabelNoiseModel::get_sensitivity() const { return to_probability(sensitivity_log_odds); }

float LabelNoiseModel::get_false_positive_rate(const Margins& margins, int row, int tf,
                                               bool in_prior) const {
  const float uniform = to_probability(uniform_error_log_odds);
  return (1 - true_fraction) * margins.density() * margins.get_propensity(row) *
         (uniform + (1 - uniform) * margins.get_relative_size(tf, in_prior));
}

float compute_label_log_ratio(float sensitivity, float false_positive_rate) {
  const float rate = std::clamp(false_positive_rate, min_label_probability,
                                hyperparameters.model.max_false_positive_rate);
  return std::log1p(sensitivity * (1 - rate) / rate);
}

LabelNoiseModel fit_label_noise_model(const TrainingSet& set, const Margins& margins,
                                      LabelNoiseModel initial, const RunContext& run,
                                      const PairPredicate& is_included) {
  constexpr Index batch_size = 1024;
  std::vector<PairBatch> batches;
  for (Index first = 0; first < set.size(); first += batch_size) {
    PairBatch& batch =
        batches.emplace_back(set, margins, first, std::min(batch_size, set.size() - first));
    for (Index index = 0; is_included && index < batch.weight.size(); ++index) {
      if (!is_included(set.pairs[first + index])) batch.weight[index] = 0;
    }
  }
  const auto compute_terms = [&](const VectorD& parameters) {
    const LabelNoiseModel model = apply_parameters(initial, parameters);
    std::vector<LikelihoodTerms> batch_terms(batches.size());
    run.parallel_blocks(set.size(), batch_size, [&](Index first, Index size) {
      batch_terms[first / batch_size] =
          compute_shared_terms(model, batches[first / batch_size],
                               set.features.middleRows(first, size), margins.density());
    });
    LikelihoodTerms total(parameter_count);
    for (const LikelihoodTerms& terms : batch_terms) total += terms;
    return total;
  };
  // The rounding error of the single-precision loss grows with the number of pairs.
  constexpr double absolute_tolerance = 0.05;
  constexpr double tolerance_per_pair = 1e-6;
  const Optimum optimum =
      run_fisher_scoring(compute_terms, to_parameters(initial), make_parameter_prior(initial),
                         absolute_tolerance + tolerance_per_pair * set.size());
  initial.converged = optimum.converged;
  return apply_parameters(std::move(initial), optimum.parameters);
}

std::vector<TfEffect> fit_tf_effects(const TrainingSet& set, const Margins& margins,
                                     const LabelNoiseModel& model, const RunContext& run) {
  std::vector<TfEffect> effects(set.tf_count());
  run.parallel_for(set.tf_count(),
                   [&](Index tf) { effects[tf] = fit_tf_effect(set, margins, model, tf); });
  return effects;
}

}  // namespace regwire::inference
