#include "methods/nca/subspace.hpp"

#include <algorithm>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

/// The leading left singular vectors, as columns: `count` of them, or fewer if the rank is lower.
MatrixD compute_leading_basis(ConstMatrixDRef expression, Index count) {
  constexpr double rank_tolerance = 1e-13;
  const bool is_tall = expression.rows() >= expression.cols();
  const SymmetricEigen eigen =
      decompose_symmetric(is_tall ? MatrixD(expression.transpose() * expression)
                                  : MatrixD(expression * expression.transpose()));
  count = std::min(count, (eigen.values.array() > rank_tolerance * eigen.values[0]).count());
  if (!is_tall) return eigen.vectors.topRows(count).transpose();
  const MatrixD whitening = eigen.values.head(count).cwiseSqrt().cwiseInverse().asDiagonal() *
                            eigen.vectors.topRows(count);
  return expression * whitening.transpose();
}

// Below, `basis` (B) has the rows of one TF's targets, and s'(I - B B')s is the squared distance of
// the strengths s from the subspace. Each function works in the smaller dimension of B.

VectorD solve_with_unit_norm(const MatrixD& basis) {
  if (basis.rows() <= basis.cols()) {
    return decompose_symmetric(basis * basis.transpose()).vectors.row(0);
  }
  return basis * decompose_symmetric(basis.transpose() * basis).vectors.row(0).transpose();
}

/// Minimises s'(shift I - B B')s / 2 - sum(s), which is NINCA up to scale.
VectorD solve_with_fixed_sum(const MatrixD& basis, double shift) {
  const bool is_wide = basis.rows() <= basis.cols();
  MatrixD system =
      is_wide ? MatrixD(basis * basis.transpose()) : MatrixD(basis.transpose() * basis);
  system = shift * MatrixD::Identity(system.rows(), system.rows()) - system;
  const VectorD ones = VectorD::Ones(basis.rows());
  if (is_wide) return solve_gram(system, ones);
  const VectorD coordinates = solve_gram(system, basis.transpose() * ones);
  return (ones + basis * coordinates) / shift;
}

/// `solve_with_fixed_sum` subject to s >= 0, by block principal pivoting. When the number of
/// infeasible variables stops decreasing, it exchanges one per step, which cannot cycle.
VectorD solve_non_negative(const MatrixD& basis, double shift) {
  constexpr double gradient_tolerance = 1e-7;
  constexpr int max_stalled_steps = 3;
  const Index target_count = basis.rows();
  const Index max_steps = 10 * (target_count + 1);
  std::vector<int> passive_set = make_index_range(target_count);
  VectorD values(target_count);
  Index min_infeasible_count = target_count + 1;
  int stalled_steps = 0;
  for (Index step = 0; step < max_steps; ++step) {
    values.setZero();
    if (!passive_set.empty()) {
      const VectorD solution =
          solve_with_fixed_sum(basis(passive_set, Eigen::indexing::all), shift);
      for (Index index = 0; index < solution.size(); ++index) {
        values[passive_set[index]] = solution[index];
      }
    }
    const VectorD negative_gradient = 1 + (basis * (basis.transpose() * values)).array();
    std::vector<int> infeasible;
    for (int target = 0; target < target_count; ++target) {
      const bool is_passive = std::ranges::binary_search(passive_set, target);
      if (is_passive ? values[target] < 0 : negative_gradient[target] > gradient_tolerance) {
        infeasible.push_back(target);
      }
    }
    if (infeasible.empty()) break;
    stalled_steps = std::ssize(infeasible) < min_infeasible_count ? 0 : stalled_steps + 1;
    min_infeasible_count = std::min(min_infeasible_count, std::ssize(infeasible));
    if (stalled_steps > max_stalled_steps) infeasible = {infeasible.back()};
    std::vector<int> exchanged;
    std::ranges::set_symmetric_difference(passive_set, infeasible, std::back_inserter(exchanged));
    passive_set = std::move(exchanged);
  }
  return values.cwiseMax(0.0);
}

VectorD solve_regulon(const MatrixD& basis, NcaSolver solver) {
  // On noise-free data, I - B B' is singular along the solution, which this shift then selects.
  constexpr double shift = 1 + 1e-10;
  if (basis.rows() == 1 || basis.cols() == 0) return VectorD::Ones(basis.rows()) / basis.rows();
  if (solver == NcaSolver::fast) return solve_with_unit_norm(basis);
  const VectorD values = solver == NcaSolver::ninca ? solve_with_fixed_sum(basis, shift)
                                                    : solve_non_negative(basis, shift);
  return values / values.lpNorm<1>();
}

}  // namespace

Strengths fit_subspace_strengths(ConstMatrixDRef expression, const SparseMatrix& signs,
                                 NcaSolver solver, const RunContext& run) {
  const Strengths unit_strengths = make_unit_strengths(signs);
  const std::vector<Regulon> regulons = list_regulons(unit_strengths);
  const MatrixD basis = compute_leading_basis(expression, signs.cols());
  Strengths strengths = unit_strengths;
  run.parallel_for(signs.cols(), [&](Index tf) {
    const Regulon& regulon = regulons[tf];
    if (regulon.genes.empty()) return;
    const VectorD edge_signs = unit_strengths.coeffs()(regulon.edge_indices);
    const VectorD values =
        solve_regulon(edge_signs.asDiagonal() * basis(regulon.genes, Eigen::indexing::all), solver);
    for (Index target = 0; target < values.size(); ++target) {
      strengths.valuePtr()[regulon.edge_indices[target]] = edge_signs[target] * values[target];
    }
  });
  if (solver == NcaSolver::nnnca) {
    minimise_absolute_distances(strengths, unit_strengths, regulons, basis, run);
  }
  return strengths;
}

}  // namespace regwire
