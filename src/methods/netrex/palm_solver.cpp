// Proximal alternating linearised minimisation (Bolte et al. 2014), as NetREX was published.

#include <Eigen/IterativeLinearSolvers>

#include "methods/netrex/objective.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire::netrex_detail {
namespace {

using Entry = SparseMatrix::InnerIterator;

constexpr int default_max_iterations = 1000;
constexpr double default_palm_tolerance = 1e-6;
/// Affects only the speed: if too few pairs pass the threshold, the step is repeated without it.
constexpr float gain_threshold_fraction = 0.25F;

Matrix clip_to_bound(const Matrix& values, float bound) {
  return values.cwiseMax(-bound).cwiseMin(bound);
}

/// The proximal step for every pair of the prior, and for the others that gain more than
/// `gain_threshold`.
std::vector<Candidate> propose_proximal_candidates(const Objective& objective,
                                                   const SparseMatrix& strengths,
                                                   const ActivityState& activities,
                                                   float gain_threshold) {
  const float laplacian_norm =
      std::sqrt(objective.degrees.squaredNorm() + objective.graph.squaredNorm());
  const float lipschitz = std::max(min_curvature, activities.gram.norm() + laplacian_norm);
  const float curvature = lipschitz + static_cast<float>(2 * objective.options.strength_ridge);
  const float min_coefficient =
      std::sqrt(2 * curvature * gain_threshold) + objective.prices.get_l1_price(false);
  return objective.collect_candidates(
      strengths, activities, [&](const GeneGradient& row, auto& candidates) {
        for (Entry edge(strengths, row.gene); edge; ++edge) {
          row.negative_gradient[edge.index()] += lipschitz * edge.value();
        }
        Entry prior_edge(objective.prior, row.gene);
        for (int tf = 0; tf < strengths.cols(); ++tf) {
          const bool in_prior = prior_edge && prior_edge.index() == tf;
          if (in_prior) {
            ++prior_edge;
          } else if (std::abs(row.negative_gradient[tf]) < min_coefficient) {
            continue;
          }
          const EdgeStep step =
              optimise_strength(row.negative_gradient[tf], curvature,
                                objective.prices.get_l1_price(in_prior), objective.strength_bound);
          candidates.push_back({row.gene, tf, step.strength, step.gain, in_prior});
        }
      });
}

/// `gain_threshold` persists between iterations. It is a fraction of the previous minimum gain,
/// which few pairs reach, so that not all genes x TFs pairs have to be ranked.
SparseMatrix update_strengths_proximal(const Objective& objective, const SparseMatrix& strengths,
                                       const ActivityState& activities, float& gain_threshold) {
  const auto select_above = [&](float min_gain) {
    return select_edges(propose_proximal_candidates(objective, strengths, activities, min_gain),
                        objective.sparsity);
  };
  const auto* budgets = std::get_if<EdgeBudgets>(&objective.sparsity);
  if (budgets == nullptr)
    return objective.build_strengths(select_above(objective.prices.get_l0_price(false)));

  std::vector<Candidate> edges = select_above(gain_threshold);
  if (gain_threshold > 0 && std::ranges::count(edges, false, &Candidate::in_prior) < budgets->add) {
    edges = select_above(0);
  }
  gain_threshold = std::numeric_limits<float>::infinity();
  for (const Candidate& edge : edges) {
    if (!edge.in_prior)
      gain_threshold = std::min(gain_threshold, edge.gain * gain_threshold_fraction);
  }
  return objective.build_strengths(edges);
}

Matrix update_activities_proximal(const Objective& objective, const StrengthState& strengths,
                                  const Matrix& activities) {
  const Matrix gram = strengths.gram.cast<float>();
  const float lipschitz = std::max(min_curvature, gram.norm());
  const float curvature = lipschitz + static_cast<float>(2 * objective.options.activity_ridge);
  const Matrix linear_coefficient =
      lipschitz * activities + strengths.projected - multiply(gram, activities, objective.run);
  return clip_to_bound(linear_coefficient / curvature, objective.activity_bound);
}

}  // namespace

// A Sylvester equation whose two matrices are symmetric: in the eigenvectors of A * A' it
// decouples into one sparse system per direction.
Matrix solve_unbounded_strengths(const Objective& objective, const ActivityState& activities) {
  const SymmetricEigen eigen = decompose_symmetric(activities.gram.cast<double>());
  const Matrix directions = eigen.vectors.cast<float>();
  const Matrix rotated = multiply(directions, activities.weighted, objective.run);
  Matrix solved = multiply_transposed(rotated, objective.expression, objective.run);

  using System = Eigen::SparseMatrix<double>;
  System laplacian(objective.degrees.cast<double>().asDiagonal());
  laplacian -= System(objective.graph.cast<double>());
  objective.run.parallel_for(solved.rows(), [&](Index direction) {
    const double shift = eigen.values[direction] + 2 * objective.options.strength_ridge;
    if (shift <= Eigen::NumTraits<float>::dummy_precision() * eigen.values[0]) {
      solved.row(direction).setZero();
      return;
    }
    System system = laplacian;
    system.diagonal().array() += shift;
    Eigen::ConjugateGradient<System, Eigen::Lower | Eigen::Upper> solver(system);
    solver.setTolerance(Eigen::NumTraits<float>::epsilon());
    const VectorD right = solved.row(direction).cast<double>();
    const VectorD solution = solver.solve(right);
    solved.row(direction) = solution.cast<float>();
  });
  return solved.transpose() * directions;
}

NetrexFit solve_by_palm(const Objective& objective) {
  const NetrexOptions& options = objective.options;
  // Only initialisation from the prior associates each column of S with its TF.
  StrengthState strengths = objective.compute_moments(objective.prior);
  Matrix initial_activities;
  Matrix unbounded_strengths;
  for (int sweep = 0; sweep < options.start_sweeps; ++sweep) {
    if (sweep > 0)
      strengths = objective.compute_moments(SparseMatrix(unbounded_strengths.sparseView()));
    initial_activities = objective.solve_unbounded_activities(strengths);
    unbounded_strengths =
        solve_unbounded_strengths(objective, objective.compute_moments(initial_activities));
  }
  strengths.values = clip_to_bound(unbounded_strengths, objective.strength_bound).sparseView();
  unbounded_strengths = {};
  ActivityState activities =
      objective.compute_moments(clip_to_bound(initial_activities, objective.activity_bound));

  NetrexFit fit;
  const int max_iterations = options.max_iterations.value_or(default_max_iterations);
  const double tolerance = options.tolerance.value_or(default_palm_tolerance);
  float gain_threshold = 0;
  for (int iteration = 0; iteration < max_iterations && !fit.converged; ++iteration) {
    strengths = objective.compute_moments(
        update_strengths_proximal(objective, strengths.values, activities, gain_threshold));
    activities = objective.compute_moments(
        update_activities_proximal(objective, strengths, activities.values));
    const double value = objective.evaluate(strengths, activities);
    fit.converged = iteration > 0 && std::abs(fit.objective.back() - value) <= tolerance * value;
    fit.objective.push_back(value);
  }
  fit.strengths.swap(strengths.values);
  fit.activities = std::move(activities.values);
  return fit;
}

}  // namespace regwire::netrex_detail
