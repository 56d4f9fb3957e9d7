#include <algorithm>
#include <cmath>
#include <optional>

#include "methods/comparison/replicate_model.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// Up to this many of a gene's other TFs are held fixed: one for every eight degrees of freedom.
constexpr Index max_other_tf_count = 5;
constexpr Index degrees_of_freedom_per_other_tf = 8;

/// What the edges of one contrast share. All rows are residuals of the model.
struct EdgeContrast {
  MatrixD activities;
  MatrixD interactions;                   ///< The activities times the group's indicator.
  Eigen::RowVectorXd residual_fractions;  ///< One minus each replicate's leverage.
  Index degrees_of_freedom = 0;
  Index other_tf_count = 0;
  std::vector<double> critical_values{};  ///< By the number of regressors.
};

/// Tests one edge at a time, without allocating memory.
class EdgeTester {
 public:
  explicit EdgeTester(const EdgeContrast& contrast)
      : contrast_(contrast), basis_(contrast.other_tf_count + 2, contrast.activities.cols()) {}

  /// @param target the gene's residuals
  /// @param regulators the gene's TFs, strongest first, which include `tf`
  EdgeDifference test_edge(const Eigen::Ref<const Eigen::RowVectorXd>& target, int tf,
                           const std::vector<int>& regulators) {
    rank_ = 0;
    Index other_count = 0;
    for (const int other : regulators) {
      if (other_count == contrast_.other_tf_count) break;
      if (other == tf) continue;
      extend_basis(contrast_.activities.row(other));
      ++other_count;
    }
    const double activity_norm = extend_basis(contrast_.activities.row(tf));
    if (activity_norm == 0) return {};
    const Index null_rank = rank_;
    const double interaction_norm = extend_basis(contrast_.interactions.row(tf));
    if (interaction_norm == 0) return {};

    // The Frisch-Waugh-Lovell theorem gives the last two coefficients.
    const auto activity = basis_.row(null_rank - 1);
    const auto interaction = basis_.row(null_rank);
    const double slope = interaction.dot(target) / interaction_norm;
    EdgeDifference test{
        activity.dot(target - slope * contrast_.interactions.row(tf)) / activity_norm,
        {.effect = slope}};
    const auto degrees_of_freedom = static_cast<double>(contrast_.degrees_of_freedom - rank_);
    if (degrees_of_freedom < 1) return test;

    // The score test uses the residuals and leverages of the model without the interaction.
    residuals_ = target;
    fractions_ = contrast_.residual_fractions;
    for (Index row = 0; row < null_rank; ++row) {
      residuals_ -= basis_.row(row).dot(target) * basis_.row(row);
      fractions_ -= basis_.row(row).cwiseAbs2();
    }
    const double residual_norm = (residuals_ - slope * interaction_norm * interaction).norm();
    if (residual_norm <= relative_rounding_error * target.norm()) return test;
    const double variance = (interaction.cwiseProduct(residuals_).array().square() /
                             fractions_.array().max(relative_rounding_error))
                                .sum() /
                            (interaction_norm * interaction_norm);
    // The squared score is at most degrees_of_freedom + 1; this maps it to Student's t.
    const double scaled_variance =
        std::max(0.0, variance * (degrees_of_freedom + 1) - slope * slope);
    test.strength = compute_t_test(slope, std::sqrt(scaled_variance / degrees_of_freedom),
                                   degrees_of_freedom, contrast_.critical_values[rank_]);
    return test;
  }

 private:
  /// Appends the part of `row` that is orthogonal to the basis.
  /// @return the norm of that part, or 0 if `row` lies in the span of the basis
  double extend_basis(const Eigen::Ref<const Eigen::RowVectorXd>& row) {
    auto next = basis_.row(rank_);
    next = row;
    for (Index index = 0; index < rank_; ++index)
      next -= basis_.row(index).dot(next) * basis_.row(index);
    // The activities have unit variance, so the tolerance has an absolute part.
    const double norm = next.norm();
    if (norm <= relative_rounding_error * (1 + row.norm())) return 0;
    next /= norm;
    ++rank_;
    return norm;
  }

  const EdgeContrast& contrast_;
  MatrixD basis_;
  Index rank_ = 0;
  Eigen::RowVectorXd residuals_;
  Eigen::RowVectorXd fractions_;
};

EdgeContrast make_edge_contrast(const ReplicateModel& model, const MatrixD& activities,
                                const MatrixD& indicator) {
  EdgeContrast contrast{
      .activities = model.compute_residuals(activities),
      .interactions = model.compute_residuals(activities * indicator.row(0).asDiagonal()),
      .residual_fractions = 1 - model.leverages().array(),
      .degrees_of_freedom = model.degrees_of_freedom(),
      .other_tf_count = std::min(max_other_tf_count,
                                 model.degrees_of_freedom() / degrees_of_freedom_per_other_tf)};
  const Index max_rank = std::min(contrast.other_tf_count + 2, contrast.degrees_of_freedom - 1);
  for (Index rank = 0; rank <= max_rank; ++rank) {
    contrast.critical_values.push_back(compute_t_critical_value(
        confidence_level, static_cast<double>(contrast.degrees_of_freedom - rank)));
  }
  return contrast;
}

/// Unset if two groups alone have no replicates, or are confounded.
std::optional<ReplicateModel> make_contrast_model(const GroupDesign& design,
                                                  const MatrixD& indicator) {
  try {
    return ReplicateModel(design, indicator);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<std::vector<EdgeDifference>> test_edge_differences(
    ConstMatrixRef expression, ConstMatrixRef activities,
    const std::vector<std::vector<int>>& regulators, const GroupDesign& design,
    const RunContext& run) {
  constexpr Index genes_per_task = 64;
  Matrix standardised = activities;
  standardise_rows(standardised);
  std::vector<Index> first_edges{0};
  for (const auto& tfs : regulators) first_edges.push_back(first_edges.back() + std::ssize(tfs));
  const MatrixD indicators = make_group_indicators(design.groups);

  std::vector<std::vector<EdgeDifference>> tests(indicators.rows());
  for (int group = 1; group <= indicators.rows(); ++group) {
    run.report_progress({"Testing edges", group - 1, indicators.rows()});
    std::vector<EdgeDifference>& edges = tests[group - 1];
    edges.resize(first_edges.back());
    std::vector<int> replicates;
    for (int index = 0; index < std::ssize(design.groups); ++index) {
      if (design.groups[index] == 0 || design.groups[index] == group) replicates.push_back(index);
    }
    const MatrixD indicator = indicators(group - 1, replicates);
    const auto model = make_contrast_model(design.select_replicates(replicates), indicator);
    if (!model) continue;
    const EdgeContrast contrast = make_edge_contrast(
        *model, standardised(Eigen::indexing::all, replicates).cast<double>(), indicator);
    run.parallel_blocks(std::ssize(regulators), genes_per_task, [&](Index first, Index size) {
      const MatrixD targets =
          model->compute_residuals(expression(Eigen::seqN(first, size), replicates).cast<double>());
      EdgeTester tester(contrast);
      for (Index gene = first; gene < first + size; ++gene) {
        Index edge = first_edges[gene];
        for (const int tf : regulators[gene]) {
          edges[edge++] = tester.test_edge(targets.row(gene - first), tf, regulators[gene]);
        }
      }
    });
  }
  return tests;
}

}  // namespace regwire
