#include "methods/infer/estimator.hpp"

#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "methods/infer/log_odds.hpp"

namespace regwire::inference {
namespace {

PriorTest test_pairs(const Estimator& estimator, const PairPredicate& is_tested,
                     const RunContext& run) {
  const TrainingSet& set = estimator.training_set;
  const PriorTest learned =
      test_edges(set, estimator.margins, estimator.cross_fitted_evidence, is_tested, run);
  if (!learned.is_significant) return learned;
  // The model can also learn that false edges avoid a large true regulon. Only real targets are
  // also similar to their regulon, so a fixed statistic must confirm the direction.
  const Vector similarity =
      set.features.col(get_feature_index("regulon", RegulonFeature::leading_absolute)) +
      set.features.col(get_feature_index("regulon", RegulonFeature::whitened_absolute)) +
      set.features.col(get_feature_index("netrex", NetrexFeature::marginal_absolute));
  const PriorTest fixed = test_edges(set, estimator.margins, similarity, is_tested, run);
  return fixed.has_positive_trend ? learned : fixed;
}

/// The log-likelihood ratio of a pair that is not in the prior.
float compute_absence_log_ratio(const LabelNoiseModel& model) {
  return std::log1p(-model.get_sensitivity());
}

/// Sets `label_log_ratios` and `reliability`.
void fit_label_log_ratios(Estimator& estimator) {
  constexpr int oriented_feature = get_feature_index("regulon", RegulonFeature::oriented);
  const Labels& labels = *estimator.labels;
  const TrainingSet& set = estimator.training_set;
  const LabelNoiseModel& model = estimator.model;
  Vector& log_ratios = estimator.label_log_ratios;
  log_ratios.resize(labels.edge_count());
  Vector feature_log_odds(labels.edge_count());
  Vector cosines(labels.edge_count());
  for (Index index = 0; index < set.size(); ++index) {
    const auto& [row, tf, edge, weight] = set.pairs[index];
    if (edge < 0) continue;
    const TfEffect& effect = estimator.tf_effects[tf];
    const float rate = effect.false_positive_factor *
                       model.get_false_positive_rate(estimator.margins, row, tf, true);
    log_ratios[edge] = compute_label_log_ratio(model.get_sensitivity(), rate);
    feature_log_odds[edge] = model.get_baseline(estimator.margins, tf, true) + effect.offset +
                             effect.slope * set.features.row(index).dot(model.coefficients);
    cosines[edge] = set.features(index, oriented_feature);
  }
  if (const float scale = set.scales[oriented_feature]; scale > 0) {
    cosines = cosines.array() / scale + set.means[oriented_feature];
    log_ratios += compute_sign_log_ratios(labels, cosines, feature_log_odds + log_ratios);
  }
  estimator.reliability =
      has_varying_attributes(labels)
          ? fit_edge_reliability(labels, feature_log_odds + log_ratios)
          : EdgeReliability{.log_odds_shift = Vector::Zero(labels.edge_count())};
  log_ratios += estimator.reliability.log_odds_shift;
  // A prior edge never scores lower than the same pair would outside the prior.
  log_ratios = log_ratios.cwiseMax(compute_absence_log_ratio(model));
}

LabelNoiseModel fit_mrna_model(const Estimator& estimator, const RunContext& run) {
  constexpr int first_feature = get_feature_index("tf_mrna", 0);
  LabelNoiseModel model = estimator.model;
  for (int feature = 0; feature < feature_count; ++feature) {
    if (feature >= first_feature && feature < first_feature + MrnaFeature::count) continue;
    model.is_feature_excluded.set(feature);
    model.coefficients[feature] = 0;
  }
  return fit_label_noise_model(estimator.training_set, estimator.margins, model, run);
}

/// The fitted models as one linear function of the centred features for each TF.
struct LinearScorer {
  Matrix coefficients;  ///< Features x TFs.
  Eigen::RowVectorXf baselines;
  Eigen::RowVectorXf absence_log_ratios;  ///< 0 for a TF that the prior lacks.
};

LinearScorer make_linear_scorer(const Estimator& estimator) {
  const Index tf_count = estimator.labels->tf_count();
  const Vector& scales = estimator.training_set.scales;
  const LabelNoiseModel& model = estimator.model;
  LinearScorer scorer{Matrix(feature_count, tf_count), Eigen::RowVectorXf(tf_count),
                      Eigen::RowVectorXf::Zero(tf_count)};
  for (int tf = 0; tf < tf_count; ++tf) {
    if (estimator.margins.has_targets(tf)) {
      const TfEffect& effect = estimator.tf_effects[tf];
      scorer.coefficients.col(tf) = effect.slope * model.coefficients.cwiseProduct(scales);
      scorer.baselines[tf] = effect.offset + model.get_baseline(estimator.margins, tf, false);
      scorer.absence_log_ratios[tf] = compute_absence_log_ratio(model);
    } else {
      scorer.coefficients.col(tf) = estimator.mrna_model.coefficients.cwiseProduct(scales);
      scorer.baselines[tf] = estimator.mrna_model.intercept;
    }
  }
  return scorer;
}

}  // namespace

Estimator fit_estimator(const GeneClusters& clusters, const RunContext& run) {
  const auto& parameters = hyperparameters.model;
  Estimator estimator{.labels = &clusters.labels,
                      .extractor = FeatureExtractor::prepare_sources(clusters, run),
                      .margins = Margins(clusters)};
  const Margins& margins = estimator.margins;
  const TrainingSet& set = estimator.training_set =
      sample_training_set(estimator.extractor, clusters.labels, margins, run);
  LabelNoiseModel& model = estimator.model;
  model.intercept = to_log_odds(std::min(margins.density(), 0.5)) - 1;
  model = fit_label_noise_model(set, margins, model, run);
  estimator.cross_fitted_evidence = compute_cross_fitted_evidence(set, margins, model, run);
  estimator.test = test_pairs(estimator, &TrainingPair::is_in_prior, run);

  const double detectable_fraction =
      std::clamp(estimator.test.detectable_fraction, parameters.min_detectable_fraction,
                 parameters.max_detectable_fraction);
  model.true_fraction =
      to_probability(to_log_odds(detectable_fraction) + parameters.undetectable_log_odds);
  model = fit_label_noise_model(set, margins, model, run);
  estimator.tf_effects = fit_tf_effects(set, margins, model, run);
  fit_label_log_ratios(estimator);
  if (std::ranges::contains(clusters.labels.count_targets(), 0)) {
    estimator.mrna_model = fit_mrna_model(estimator, run);
  }
  return estimator;
}

PriorTest test_source(const Estimator& estimator, Index source, const RunContext& run) {
  const auto is_tested = [&](const TrainingPair& pair) {
    return pair.is_in_prior() && estimator.labels->ranks(pair.edge, source) > 0;
  };
  return test_pairs(estimator, is_tested, run);
}

float compute_label_gain(const Estimator& estimator, Index edge) {
  const LabelNoiseModel& model = estimator.model;
  const int tf = estimator.labels->get_tf(edge);
  return estimator.label_log_ratios[edge] - compute_absence_log_ratio(model) +
         model.get_baseline(estimator.margins, tf, true) -
         model.get_baseline(estimator.margins, tf, false);
}

Matrix predict_unlabelled_log_odds(const Estimator& estimator, const RunContext& run) {
  const Labels& labels = *estimator.labels;
  const LinearScorer scorer = make_linear_scorer(estimator);
  const Eigen::RowVectorXf intercepts =
      scorer.baselines + scorer.absence_log_ratios -
      estimator.training_set.means.transpose() * scorer.coefficients;
  Matrix log_odds(labels.row_count(), labels.tf_count());
  const auto score_block = [&](const FeatureBlock& block) {
    for (Index index = 0; index < std::ssize(block.rows); ++index) {
      auto row = log_odds.row(block.rows[index]);
      row = intercepts;
      for (int feature = 0; feature < feature_count; ++feature) {
        row += scorer.coefficients.row(feature).cwiseProduct(block.features[feature].row(index));
      }
    }
  };
  estimator.extractor.for_each_block(make_index_range(labels.row_count()), score_block, run,
                                     "Scoring all pairs");
  return log_odds;
}

Names list_evidence_terms() {
  Names names;
  for (const EvidenceSource& source : evidence_sources) names.emplace_back(source.name);
  names.insert(names.end(), {"prior", "baseline", "calibration"});
  return names;
}

EdgeEvidence decompose_log_odds(const Estimator& estimator, const std::vector<InferredEdge>& pairs,
                                const RunContext& run) {
  const Labels& labels = *estimator.labels;
  const Vector& means = estimator.training_set.means;
  std::vector<std::vector<int>> row_pairs(labels.row_count());
  for (int pair = 0; pair < std::ssize(pairs); ++pair) row_pairs[pairs[pair].gene].push_back(pair);
  std::vector<int> rows = make_index_range(labels.row_count());
  std::erase_if(rows, [&](int row) { return row_pairs[row].empty(); });

  const LinearScorer scorer = make_linear_scorer(estimator);
  EdgeEvidence evidence{.names = list_evidence_terms()};
  evidence.terms.setZero(std::ssize(pairs), std::ssize(evidence.names));
  const auto decompose_block = [&](const FeatureBlock& block) {
    for (Index index = 0; index < std::ssize(block.rows); ++index) {
      for (const int pair : row_pairs[block.rows[index]]) {
        const int tf = pairs[pair].tf;
        auto terms = evidence.terms.row(pair);
        Index column = 0;
        int feature = 0;
        for (const EvidenceSource& source : evidence_sources) {
          for (const int end = feature + source.feature_count; feature < end; ++feature) {
            terms[column] += scorer.coefficients(feature, tf) *
                             (block.features[feature](index, tf) - means[feature]);
          }
          ++column;
        }
        const int edge = labels.find_edge(block.rows[index], tf);
        terms[column++] =
            scorer.absence_log_ratios[tf] + (edge >= 0 ? compute_label_gain(estimator, edge) : 0);
        terms[column++] = scorer.baselines[tf];
        terms[column] = pairs[pair].log_odds - terms.sum();
      }
    }
  };
  estimator.extractor.for_each_block(rows, decompose_block, run, "Decomposing the evidence");
  return evidence;
}

}  // namespace regwire::inference
