#include "commands/activity/sample_tests.hpp"

#include <cmath>
#include <limits>

#include "methods/activity/regulons.hpp"
#include "methods/competitive_test.hpp"

namespace regwire {

VectorD get_prior_orientations(const ActivityScores& scores) {
  const Eigen::ArrayXd agreements =
      sum_by_regulon(scores.map.weights,
                     scores.map.weights.coeffs() * scores.prior_weights.coeffs().cast<double>());
  return 1 - 2 * (agreements < 0).cast<double>();
}

Matrix test_default_activities(const Dataset& data, const TrainingSamples& training,
                               const ActivityScores& scores, const RunContext& run) {
  const bool is_centred = scores.baseline == Baseline::mean;
  const Vector gene_means = training.expression().rowwise().mean();
  const Vector gene_scales = scores.gene_scales.cast<float>();
  const CompetitiveTest test(scores.prior_weights,
                             is_centred ? VectorD(gene_means.cast<double>()) : VectorD());
  const VectorD orientations = get_prior_orientations(scores);
  const Eigen::ArrayXd target_counts = count_regulon_targets(scores.map.weights);

  Matrix p_values(scores.values.rows(), scores.values.cols());
  const auto test_block = [&](Index first, ConstMatrixRef statistics) {
    const CompetitiveScores block = test.compute_scores(statistics, run);
    for (Index tf = 0; tf < p_values.rows(); ++tf) {
      for (Index sample = 0; sample < statistics.cols(); ++sample) {
        const double direction = orientations[tf] * scores.values(tf, first + sample);
        const bool is_concordant = direction * block.z_scores(tf, sample) > 0;
        p_values(tf, first + sample) =
            is_concordant ? static_cast<float>(block.p_values(tf, sample)) : 1;
      }
      if (target_counts[tf] < scores.min_tested_targets) {
        p_values.row(tf)
            .segment(first, statistics.cols())
            .setConstant(std::numeric_limits<float>::quiet_NaN());
      }
    }
  };
  for_each_sample_block(data, run, [&](Index first, ConstMatrixRef block) {
    Matrix statistics = block;
    if (is_centred) statistics.colwise() -= gene_means;
    statistics.array().colwise() *= gene_scales.array();
    test_block(first, statistics);
  });
  return p_values;
}

}  // namespace regwire
