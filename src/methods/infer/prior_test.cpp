#include "methods/infer/prior_test.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "regwire/core/random.hpp"

namespace regwire::inference {
namespace {

/// For each tested pair of `tf`, the weighted fraction of its other pairs with a larger statistic.
std::vector<float> compute_rank_p_values(const TrainingSet& set, const Margins& margins,
                                         const Vector& statistics, const PairPredicate& is_tested,
                                         Index tf, std::uint64_t seed) {
  std::vector<int> order(set.tf_offsets[tf + 1] - set.tf_offsets[tf]);
  std::ranges::iota(order, set.tf_offsets[tf]);
  Random random(seed, "prior test", tf);
  random.shuffle(order);
  std::ranges::stable_sort(order, {}, [&](int index) { return -statistics[index]; });

  std::vector<float> p_values;
  double cumulative_weight = 0;
  for (const int index : order) {
    const TrainingPair& pair = set.pairs[index];
    if (is_tested(pair)) {
      p_values.push_back(cumulative_weight);
    } else {
      cumulative_weight += pair.weight * margins.get_propensity(pair.row);
    }
  }
  // Randomisation makes the values uniform under the null hypothesis, even with few other pairs.
  for (float& value : p_values) value = (value + random.draw_uniform()) / (cumulative_weight + 1);
  return p_values;
}

}  // namespace

Vector compute_cross_fitted_evidence(const TrainingSet& set, const Margins& margins,
                                     const LabelNoiseModel& model, const RunContext& run) {
  const int fold_count = hyperparameters.prior_test.fold_count;
  // Folds of whole TFs are stricter, since the features of one TF's targets depend on each other.
  // TFs are sorted by size, so those without edges are last.
  const bool splits_by_tf =
      set.tf_count() >= Index{2} * fold_count && margins.has_targets(2 * fold_count - 1);
  const auto get_fold = [&](const TrainingPair& pair) {
    return (splits_by_tf ? pair.tf : pair.row) % fold_count;
  };
  Vector evidence(set.size());
  const auto fit_fold = [&](Index fold) {
    const LabelNoiseModel fold_model = fit_label_noise_model(
        set, margins, model, run, [&](const TrainingPair& pair) { return get_fold(pair) != fold; });
    for (Index index = 0; index < set.size(); ++index) {
      if (get_fold(set.pairs[index]) != fold) continue;
      evidence[index] = set.features.row(index).dot(fold_model.coefficients);
    }
  };
  run.parallel_for(fold_count, fit_fold, "Testing the prior");
  return evidence;
}

PriorTest test_edges(const TrainingSet& set, const Margins& margins, const Vector& statistics,
                     const PairPredicate& is_tested, const RunContext& run) {
  const auto& parameters = hyperparameters.prior_test;
  std::vector<std::vector<float>> tf_p_values(set.tf_count());
  run.parallel_for(set.tf_count(), [&](Index tf) {
    tf_p_values[tf] = compute_rank_p_values(set, margins, statistics, is_tested, tf, run.seed());
  });
  std::vector<float> p_values;
  for (const auto& values : tf_p_values)
    p_values.insert(p_values.end(), values.begin(), values.end());
  if (p_values.empty()) return {};
  const double count = p_values.size();
  const auto compute_excess = [&](double level) {
    return std::ranges::count_if(p_values, [&](float value) { return value < level; }) / count -
           level;
  };

  PriorTest test;
  for (const double level : parameters.levels) {
    const double excess = compute_excess(level);
    const double standard_error =
        std::sqrt(parameters.variance_inflation * level * (1 - level) / count);
    test.is_significant |= excess >= std::max(parameters.significant_z * standard_error +
                                                  parameters.significant_count_margin / count,
                                              parameters.significant_relative_excess * level);
    test.has_positive_trend |= excess >= std::max(parameters.trend_z * standard_error,
                                                  parameters.trend_relative_excess * level);
  }
  const double tail_excess = compute_excess(parameters.levels.front());
  if (test.is_significant) {
    // Storey (2002): the p-values above 0.5 are half of the false edges, and few others.
    const double storey_estimate = 2 * compute_excess(0.5);
    const double tail_estimate =
        std::min(parameters.tail_multiplier * tail_excess, parameters.max_tail_estimate);
    test.detectable_fraction = std::max(storey_estimate, tail_estimate);
  } else {
    test.detectable_fraction = std::max(0.0, 2 * (tail_excess - 1 / count));
  }
  return test;
}

}  // namespace regwire::inference
