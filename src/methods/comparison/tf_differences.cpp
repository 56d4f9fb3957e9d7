#include <algorithm>
#include <cmath>
#include <numbers>

#include "methods/comparison/gene_responses.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// A group's variance is topped up to this many degrees of freedom from the other groups, so that
/// designs with many small groups keep their power.
constexpr double min_group_degrees_of_freedom = 4;

/// The weight, in degrees of freedom, of equal variances when the groups' ratios are estimated.
constexpr double equal_variance_degrees_of_freedom = 10;

/// Coefficients of groups 1, 2, ... x contrasts.
MatrixD make_contrast_matrix(const VectorD& group_sizes, ContrastKind kind) {
  const Index term_count = group_sizes.size() - 1;
  if (kind == ContrastKind::reference) return MatrixD::Identity(term_count, term_count);
  const VectorD rest_sizes = group_sizes.sum() - group_sizes.array();
  MatrixD weights = -group_sizes * rest_sizes.cwiseInverse().transpose();
  weights.diagonal().setOnes();
  return weights.bottomRows(term_count);
}

/// Rows x groups: the sums of `values` (rows x replicates) over each group.
MatrixD sum_by_group(const MatrixD& values, const std::vector<int>& groups, Index group_count) {
  MatrixD sums = MatrixD::Zero(values.rows(), group_count);
  for (Index row = 0; row < values.rows(); ++row) {
    for (Index index = 0; index < values.cols(); ++index)
      sums(row, groups[index]) += values(row, index);
  }
  return sums;
}

/// Fits variance(TF, group) = scale(TF) * ratio(group) by alternating updates.
/// @param squares TFs x groups: residual sums of squares
VectorD estimate_variance_ratios(const MatrixD& squares, const VectorD& group_degrees_of_freedom) {
  constexpr int iteration_count = 10;
  VectorD ratios = VectorD::Ones(squares.cols());
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    const Eigen::ArrayXd scales = squares * ratios.cwiseInverse() / group_degrees_of_freedom.sum();
    const auto tf_count = static_cast<double>((scales > 0).count());
    const VectorD inverse_scales = (scales > 0).select(scales.inverse(), 0.0);
    ratios = ((squares.transpose() * inverse_scales).array() + equal_variance_degrees_of_freedom) /
             (tf_count * group_degrees_of_freedom.array() + equal_variance_degrees_of_freedom);
  }
  return ratios;
}

/// The variance of each contrast, as a linear combination of the groups' sums of squares.
struct ContrastVariances {
  MatrixD variances;           ///< TFs x contrasts.
  VectorD degrees_of_freedom;  ///< Satterthwaite's, from the variance ratios that the TFs share.
};

/// Welch's variance, generalised to a linear model.
/// @param loadings contrasts x groups: the sums of the squared weights of the group's replicates
ContrastVariances estimate_contrast_variances(const MatrixD& squares, const MatrixD& loadings,
                                              const VectorD& group_degrees_of_freedom) {
  const VectorD ratios = estimate_variance_ratios(squares, group_degrees_of_freedom);
  const VectorD totals = group_degrees_of_freedom.cwiseMax(min_group_degrees_of_freedom);
  const VectorD borrowed = totals - group_degrees_of_freedom;
  // The variance of group g is (squares_g + borrowed_g * ratio_g * common) / total_g, where common
  // is the sum of squares_h / ratio_h over all groups, per degree of freedom.
  MatrixD weights = loadings * totals.cwiseInverse().asDiagonal();
  const VectorD common_weights =
      weights * borrowed.cwiseProduct(ratios) / group_degrees_of_freedom.sum();
  weights += common_weights * ratios.cwiseInverse().transpose();

  const MatrixD terms = weights * ratios.asDiagonal();
  return {squares * weights.transpose(),
          (terms * group_degrees_of_freedom).array().square() /
              (terms.cwiseAbs2() * group_degrees_of_freedom).array()};
}

/// Sets `activity` and `standardised_effect` of each contrast and TF.
/// @param estimators contrasts x replicates: the weights that give each contrast's effect
void test_activities(const Matrix& activities, const ReplicateModel& model,
                     const MatrixD& estimators, const std::vector<int>& groups,
                     std::vector<std::vector<TfDifference>>& tests, const RunContext& run) {
  constexpr Index tfs_per_task = 16;
  const Index group_count = std::ranges::max(groups) + 1;
  MatrixD effects(activities.rows(), estimators.rows());
  MatrixD squares(activities.rows(), group_count);
  run.parallel_blocks(activities.rows(), tfs_per_task, [&](Index first, Index size) {
    MatrixD rows = activities.middleRows(first, size).cast<double>();
    // A constant row becomes exactly 0, and so gets no test.
    rows.colwise() -= rows.col(0).eval();
    effects.middleRows(first, size) = rows * estimators.transpose();
    squares.middleRows(first, size) =
        sum_by_group(model.compute_residuals(std::move(rows)).cwiseAbs2(), groups, group_count);
  });
  const MatrixD residual_fractions = (1 - model.leverages().array()).max(0).transpose();
  const MatrixD loadings = sum_by_group(estimators.cwiseAbs2(), groups, group_count);
  const ContrastVariances estimates = estimate_contrast_variances(
      squares, loadings, sum_by_group(residual_fractions, groups, group_count).transpose());

  run.parallel_for(estimators.rows(), [&](Index contrast) {
    const VectorD variances = estimates.variances.col(contrast);
    const double sample_degrees_of_freedom = estimates.degrees_of_freedom[contrast];
    const VariancePrior prior =
        fit_variance_prior({variances.data(), tests[contrast].size()}, sample_degrees_of_freedom,
                           max_tf_prior_degrees_of_freedom);
    const double degrees_of_freedom = sample_degrees_of_freedom + prior.degrees_of_freedom;
    const double critical_value = compute_t_critical_value(confidence_level, degrees_of_freedom);
    for (Index tf = 0; tf < activities.rows(); ++tf) {
      TfDifference& test = tests[contrast][tf];
      const double effect = test.activity.effect = effects(tf, contrast);
      if (effect == 0 && variances[tf] == 0) continue;
      const double variance = prior.moderate_variance(variances[tf], sample_degrees_of_freedom);
      test.activity =
          compute_t_test(effect, std::sqrt(variance), degrees_of_freedom, critical_value);
      test.standardised_effect = effect / std::sqrt(variance / loadings.row(contrast).sum());
    }
  });
}

/// Completes `marker` from its `mrna_score`. An unmeasured gene counts as a score of 0.
/// @param mrna_p_value of the increase of the TF's own gene over the replicates; NaN if unmeasured
void score_marker(TfDifference& test, double mrna_p_value) {
  MarkerEvidence& marker = test.marker;
  const double mrna_score = std::isnan(marker.mrna_score) ? 0 : marker.mrna_score;
  marker.score = (test.evidence.target_score + mrna_score) / std::numbers::sqrt2;
  const double score_p_value = marker.score <= 0 ? 1 : 2 * compute_normal_upper_tail(marker.score);
  // Either the activity or the mRNA must also replicate (Bonferroni).
  const double activity_p_value = test.activity.effect > 0 ? test.activity.p_value : 1;
  const double replicate_p_value =
      std::isnan(mrna_p_value) ? activity_p_value
                               : std::min(1.0, 2 * std::fmin(activity_p_value, mrna_p_value));
  marker.p_value = combine_p_values(score_p_value, replicate_p_value);
}

}  // namespace

std::vector<std::vector<TfDifference>> test_tf_differences(const ComparisonData& data,
                                                           const GroupDesign& design,
                                                           ContrastKind kind,
                                                           const TfTestOptions& options,
                                                           const RunContext& run) {
  const ReplicateModel model(design, make_group_indicators(design.groups));
  const GeneResponses genes = fit_gene_responses(data, model, run);
  VectorD group_sizes = VectorD::Zero(std::ranges::max(design.groups) + 1);
  for (const int group : design.groups) ++group_sizes[group];
  const MatrixD to_effects = model.to_coefficients() * make_contrast_matrix(group_sizes, kind);

  const Index tf_count = data.activities.rows();
  std::vector<std::vector<TfDifference>> tests(to_effects.cols(),
                                               std::vector<TfDifference>(tf_count));
  test_activities(data.activities, model, to_effects.transpose() * model.get_tested_basis(),
                  design.groups, tests, run);

  const MatrixD gene_effects = genes.components * to_effects;
  const Matrix statistics = standardise_effects(genes, gene_effects);
  const CompetitiveScores scores =
      make_competitive_test(genes, gene_effects).compute_scores(statistics, run);
  const NormalScores normal_scores(statistics.rows());
  run.parallel_for(std::ssize(tests), [&](Index contrast) {
    Vector gene_scores = statistics.col(contrast);
    normal_scores.transform_values(
        {gene_scores.data(), static_cast<std::size_t>(gene_scores.size())});
    for (Index tf = 0; tf < tf_count; ++tf) {
      TfDifference& test = tests[contrast][tf];
      TfEvidence& evidence = test.evidence;
      evidence.target_count = genes.target_counts[tf];
      evidence.replicate_p_value = test.activity.p_value;
      double mrna_p_value = undetermined;
      if (const int gene = genes.tf_genes[tf]; gene >= 0) {
        const double t = statistics(gene, contrast) / to_effects.col(contrast).norm();
        mrna_p_value = compute_t_two_sided_tail(std::max(0.0, t), genes.degrees_of_freedom);
        evidence.mrna_effect = gene_effects(gene, contrast);
        test.marker.mrna_score = gene_scores[gene];
      }
      if (evidence.target_count < options.min_targets) continue;
      evidence.target_score = scores.z_scores(tf, contrast);
      const bool is_contradicted = evidence.target_score * test.activity.effect < 0;
      evidence.competitive_p_value = is_contradicted ? 1 : scores.p_values(tf, contrast);
      evidence.p_value = combine_p_values(evidence.competitive_p_value, evidence.replicate_p_value);
      score_marker(test, mrna_p_value);
    }
  });
  return tests;
}

}  // namespace regwire
