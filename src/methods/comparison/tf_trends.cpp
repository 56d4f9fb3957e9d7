#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "methods/comparison/gene_responses.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// Four terms follow a rise, a fall and a plateau; more would mostly fit noise.
constexpr Index max_spline_term_count = 4;
constexpr Index max_grid_size = 40;

/// Terms x points: the truncated power basis of a natural cubic spline with evenly spaced knots on
/// [0, 1], without the constant (Hastie, Tibshirani and Friedman 2009, equation 5.4).
MatrixD make_spline_basis(const Eigen::ArrayXd& points, Index term_count) {
  const auto compute_truncated_cube = [&](Index knot_index) -> Eigen::ArrayXd {
    const double knot = static_cast<double>(knot_index) / static_cast<double>(term_count);
    return (points - knot).max(0).cube() / (1 - knot);
  };
  MatrixD basis(term_count, points.size());
  basis.row(0) = points;
  for (Index term = 1; term < term_count; ++term) {
    basis.row(term) = compute_truncated_cube(term - 1) - compute_truncated_cube(term_count - 1);
  }
  return basis;
}

/// The spline with the most terms that takes at most half of the available degrees of freedom.
ReplicateModel make_trend_model(const GroupDesign& design, const Eigen::ArrayXd& points,
                                Index value_count) {
  ReplicateModel linear(design, make_spline_basis(points, 1));
  Index term_count =
      std::min({max_spline_term_count, value_count - 1, (linear.degrees_of_freedom() + 1) / 2});
  for (; term_count > 1; --term_count) {
    try {
      return {design, make_spline_basis(points, term_count)};
    } catch (const ConfoundedDesignError&) {
      continue;  // The blocks or covariates determine a part of the curve, so try a stiffer one.
    }
  }
  return linear;
}

/// Fractional indices into the distinct values: all of them with points in between, or a subset.
Eigen::ArrayXd make_grid_ranks(Index value_count) {
  const Index last = value_count - 1;
  const Index steps_per_value = (max_grid_size - 1) / last;
  if (steps_per_value == 0) {
    return Eigen::ArrayXd::LinSpaced(max_grid_size, 0, static_cast<double>(last)).round();
  }
  const Index step_count = steps_per_value * last;
  return Eigen::ArrayXd::LinSpaced(step_count + 1, 0, static_cast<double>(step_count)) /
         static_cast<double>(steps_per_value);
}

double interpolate_value(const std::vector<double>& values, double rank) {
  return std::lerp(values[static_cast<std::size_t>(rank)],
                   values[static_cast<std::size_t>(std::ceil(rank))], rank - std::floor(rank));
}

TrendDirection classify_direction(double peak_change, double final_change) {
  const bool is_transient = final_change / peak_change < 0.5;
  if (peak_change >= 0) return is_transient ? TrendDirection::transient_up : TrendDirection::up;
  return is_transient ? TrendDirection::transient_down : TrendDirection::down;
}

/// The correlations between the columns of the genes' normal scores.
MatrixD compute_score_correlations(const CompetitiveTest& test, const Matrix& statistics) {
  MatrixD scores(statistics.cols(), statistics.rows());
  for (Index column = 0; column < statistics.cols(); ++column) {
    scores.row(column) = test.compute_gene_scores(statistics, column).cast<double>().normalized();
  }
  return scores * scores.transpose();
}

}  // namespace

TrendTests test_tf_trends(const ComparisonData& data, const GroupDesign& design,
                          const std::vector<double>& values, const TfTestOptions& options,
                          const RunContext& run) {
  const Index value_count = std::ssize(values);
  if (value_count < 2) {
    throw InputError(
        fmt::format("a trend needs at least two distinct values, not {}", value_count));
  }
  const auto last_rank = static_cast<double>(value_count - 1);
  const Eigen::ArrayXd points =
      Eigen::ArrayXi::Map(design.groups.data(), std::ssize(design.groups)).cast<double>() /
      last_rank;
  const ReplicateModel model = make_trend_model(design, points, value_count);
  const GeneResponses genes = fit_gene_responses(data, model, run);
  const RowFits fits = model.fit_rows(data.activities, run);
  const Index term_count = fits.components.cols();

  // Components times `to_curve` is a curve whose mean over the replicates is 0.
  const Eigen::ArrayXd grid_ranks = make_grid_ranks(value_count);
  const MatrixD to_curve =
      model.to_coefficients() * (make_spline_basis(grid_ranks / last_rank, term_count).colwise() -
                                 make_spline_basis(points, term_count).rowwise().mean());
  const MatrixD to_change = to_curve.colwise() - to_curve.col(0);
  TrendTests tests{std::vector<TfTrend>(data.activities.rows()), {}, fits.components * to_curve};
  tests.curves.colwise() += fits.means;
  for (const double rank : grid_ranks) tests.grid.push_back(interpolate_value(values, rank));

  const Matrix statistics = standardise_effects(genes, genes.components);
  const CompetitiveTest competitive_test =
      make_competitive_test(genes, genes.components * to_change);
  const MatrixD z_scores = competitive_test.compute_scores(statistics, run).z_scores;
  const MatrixD correlations = compute_score_correlations(competitive_test, statistics);
  const auto degrees_of_freedom = static_cast<double>(model.degrees_of_freedom());
  const VariancePrior prior =
      fit_variance_prior({fits.variances.data(), tests.tfs.size()}, degrees_of_freedom,
                         max_tf_prior_degrees_of_freedom);
  const VectorD is_observed = (grid_ranks == grid_ranks.floor()).cast<double>();

  for (Index tf = 0; tf < std::ssize(tests.tfs); ++tf) {
    TfTrend& trend = tests.tfs[tf];
    const VectorD components = fits.components.row(tf);
    const VectorD changes = to_change.transpose() * components;
    Index peak_index = 0;
    changes.cwiseAbs().cwiseProduct(is_observed).maxCoeff(&peak_index);
    trend.peak = tests.grid[peak_index];
    trend.effect = changes[peak_index];
    trend.direction = classify_direction(trend.effect, changes[changes.size() - 1]);

    TfEvidence& evidence = trend.evidence;
    evidence.target_count = genes.target_counts[tf];
    const double mean_square = components.squaredNorm() / static_cast<double>(term_count);
    evidence.replicate_p_value = compute_f_upper_tail(
        mean_square / prior.moderate_variance(fits.variances[tf], degrees_of_freedom),
        static_cast<double>(term_count), degrees_of_freedom + prior.degrees_of_freedom);
    if (const int gene = genes.tf_genes[tf]; gene >= 0) {
      evidence.mrna_effect = genes.components.row(gene).dot(to_change.col(peak_index));
    }
    if (evidence.target_count < options.min_targets) continue;

    // The targets must follow the activity's own curve. That curve was chosen from the data, so
    // the score is compared with the maximum over all curves, which is chi-squared (Scheffe).
    const double z =
        z_scores.row(tf).dot(components) / std::sqrt(components.dot(correlations * components));
    evidence.target_score = trend.effect < 0 ? -z : z;
    evidence.competitive_p_value =
        z < 0 ? 1 : compute_chi_squared_upper_tail(z * z, static_cast<double>(term_count));
    evidence.p_value = combine_p_values(evidence.competitive_p_value, evidence.replicate_p_value);
  }
  return tests;
}

}  // namespace regwire
