#include "methods/infer/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/indices.hpp"
#include "methods/infer/log_odds.hpp"
#include "methods/infer/rank_model.hpp"

namespace regwire::inference {
namespace {

float compute_shrinkage_factor(const PriorTest& test) {
  const auto& parameters = hyperparameters.calibration;
  return std::min(
      parameters.max_shrinkage_factor,
      parameters.shrinkage_intercept + parameters.shrinkage_slope * test.detectable_fraction);
}

/// Per TF: the largest log-odds that the rank model allows for any of its pairs.
Eigen::RowVectorXf compute_tf_ceilings(const Labels& labels, const Vector& rank_log_odds) {
  const auto& parameters = hyperparameters.calibration;
  const std::vector<int> sizes = labels.count_targets();
  Eigen::RowVectorXf ceilings(labels.tf_count());
  for (Index tf = 0; tf < ceilings.size(); ++tf) {
    ceilings[tf] = sizes[tf] > 0 ? parameters.min_tf_ceiling : std::numeric_limits<float>::max();
  }
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    float& ceiling = ceilings[labels.get_tf(edge)];
    ceiling = std::max(ceiling, rank_log_odds[edge] + parameters.max_excess_over_rank);
  }
  return ceilings;
}

/// The mRNA model presumes that a TF's mRNA is as informative as those of the prior's TFs. For each
/// TF without prior edges, this lowers the base rate to its maximum-likelihood estimate, which is
/// near 0 if the mRNA has no more close genes than chance gives.
void adapt_base_rates(const Estimator& estimator, Matrix& log_odds, const RunContext& run) {
  constexpr float max_log_ratio = 30;
  const TrainingSet& set = estimator.training_set;
  std::vector<int> tfs = make_index_range(log_odds.cols());
  std::erase_if(tfs, [&](int tf) { return estimator.margins.has_targets(tf); });
  if (tfs.empty()) return;
  const Vector evidence = set.features * estimator.mrna_model.coefficients;
  double real_weight = 0;
  double total_weight = 0;
  for (Index index = 0; index < set.size(); ++index) {
    const float weight = set.pairs[index].weight;
    real_weight += weight * to_probability(evidence[index] + estimator.mrna_model.intercept);
    total_weight += weight;
  }
  const auto base_log_odds = static_cast<float>(to_log_odds(real_weight / total_weight));
  run.parallel_for(std::ssize(tfs), [&](Index index) {
    auto column = log_odds.col(tfs[index]).array();
    const double proportion =
        fit_signal_proportion((column - base_log_odds).min(max_log_ratio).exp());
    column += std::min<float>(to_log_odds(proportion) - base_log_odds, 0);
  });
}

}  // namespace

std::optional<CalibratedScores> calibrate_log_odds(const Estimator& estimator,
                                                   const GeneClusters& clusters,
                                                   const RunContext& run) {
  const auto& parameters = hyperparameters.calibration;
  const Labels& labels = clusters.labels;
  Matrix log_odds = predict_unlabelled_log_odds(estimator, run);
  const Eigen::ArrayXf densities =
      compute_signal_densities(compute_edge_p_values(clusters, log_odds, run));
  const double signal_proportion = fit_signal_proportion(densities);
  if (compute_mixture_gain(densities, signal_proportion) <
      hyperparameters.rank_model.min_mixture_gain) {
    return std::nullopt;
  }
  const Vector rank_log_odds = compute_rank_log_odds(
      labels, densities, std::min(signal_proportion, estimator.test.detectable_fraction),
      estimator.reliability.log_odds_shift);

  adapt_base_rates(estimator, log_odds, run);
  const Eigen::RowVectorXf ceilings = compute_tf_ceilings(labels, rank_log_odds);
  const float shrinkage_factor = compute_shrinkage_factor(estimator.test);
  const auto shrink = [&](float value) { return std::min(value, shrinkage_factor * value); };
  run.parallel_for(labels.row_count(), [&](Index row) {
    Vector edge_log_odds(labels.get_tfs(row).size());
    const int first_edge = labels.get_first_edge(row);
    for (Index index = 0; index < edge_log_odds.size(); ++index) {
      const Index edge = first_edge + index;
      const float unlabelled = log_odds(row, labels.get_tf(edge));
      const float parametric = shrink(unlabelled + compute_label_gain(estimator, edge));
      const float rank = rank_log_odds[edge];
      const float combined = std::lerp(parametric, rank, parameters.rank_weight);
      edge_log_odds[index] =
          std::max(std::min(combined, rank + parameters.max_excess_over_rank), shrink(unlabelled));
    }
    log_odds.row(row) = log_odds.row(row).unaryExpr(shrink);
    for (Index index = 0; index < edge_log_odds.size(); ++index) {
      log_odds(row, labels.get_tf(first_edge + index)) = edge_log_odds[index];
    }
    log_odds.row(row) = log_odds.row(row).cwiseMin(ceilings);
  });
  return CalibratedScores{std::move(log_odds), test_regulons(clusters, signal_proportion, run)};
}

Matrix compute_prior_log_odds(const Labels& labels, double true_fraction) {
  constexpr double min_fraction = 1e-3;
  constexpr double max_fraction = 0.25;
  constexpr float confidence_slope = 0.1F;
  const float edge_log_odds = to_log_odds(std::clamp(true_fraction, min_fraction, max_fraction));
  const std::vector<int> sizes = labels.count_targets();
  Eigen::RowVectorXf baselines(labels.tf_count());
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    baselines[tf] = edge_log_odds - 1 + std::log((sizes[tf] + 1.0) / (labels.row_count() + 1));
  }
  Matrix log_odds(labels.row_count(), labels.tf_count());
  for (Index row = 0; row < labels.row_count(); ++row) {
    log_odds.row(row) = baselines;
    int edge = labels.get_first_edge(row);
    for (const int tf : labels.get_tfs(row)) {
      log_odds(row, tf) =
          edge_log_odds + confidence_slope * (labels.ranks.row(edge++).mean() - 0.5F);
    }
  }
  return log_odds;
}

}  // namespace regwire::inference
