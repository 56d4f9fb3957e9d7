#include <algorithm>
#include <limits>

#include "methods/nca/subspace.hpp"

namespace regwire {
namespace {

/// Brings the L1 distance within 1% of the linear program's optimum on simulated data.
constexpr int primal_dual_step_count = 200;

/// Projects onto the non-negative vectors that sum to 1, by Michelot's iteration.
void project_onto_simplex(Vector& values) {
  float threshold = -std::numeric_limits<float>::infinity();
  for (Index previous_count = 0;;) {
    const Index active_count = (values.array() > threshold).count();
    if (active_count == previous_count || active_count == 0) break;
    previous_count = active_count;
    const float active_sum = (values.array() > threshold).select(values, 0).sum();
    threshold = std::max(threshold, (active_sum - 1) / active_count);
  }
  values = (values.array() - threshold).max(0.0F);
}

/// The state of one TF's linear program.
struct LinearProgram {
  const Regulon* regulon = nullptr;
  Matrix signed_basis;  ///< The basis rows of its targets, times `edge_signs`.
  Vector edge_signs;
  Vector values;
  Vector best_values;  ///< Empty while no iterate is better than the starting point.
  float min_distance = std::numeric_limits<float>::infinity();
  float primal_step = 0;  ///< The dual step size is its inverse.
};

/// Chambolle and Pock's primal-dual iteration, on a block of TFs so that it uses matrix products.
void solve_linear_programs(std::vector<LinearProgram>& programs, const Matrix& basis,
                           const RunContext& run) {
  constexpr float min_primal_step = 1e-12F;
  const Index tf_count = std::ssize(programs);
  Matrix duals = Matrix::Zero(tf_count, basis.rows());
  Matrix coordinates(tf_count, basis.cols());
  Matrix residuals(tf_count, basis.rows());
  Matrix previous_residuals(tf_count, basis.rows());
  for (int step = 0; step < primal_dual_step_count; ++step) {
    run.throw_if_cancelled();
    for (Index tf = 0; tf < tf_count; ++tf) {
      coordinates.row(tf).noalias() = -programs[tf].values.transpose() * programs[tf].signed_basis;
    }
    residuals.swap(previous_residuals);
    residuals.noalias() = coordinates * basis.transpose();
    for (Index tf = 0; tf < tf_count; ++tf) {
      LinearProgram& program = programs[tf];
      auto residual = residuals.row(tf);
      for (Index target = 0; target < program.values.size(); ++target) {
        residual[program.regulon->genes[target]] +=
            program.edge_signs[target] * program.values[target];
      }
      const float distance = residual.lpNorm<1>();
      if (step == 0) {
        previous_residuals.row(tf) = residual;
        program.primal_step =
            std::max(distance / static_cast<float>(basis.rows()), min_primal_step);
      } else if (distance < program.min_distance) {
        program.best_values = program.values;
      }
      program.min_distance = std::min(program.min_distance, distance);
      duals.row(tf) =
          (duals.row(tf) + (2 * residual - previous_residuals.row(tf)) / program.primal_step)
              .cwiseMin(1)
              .cwiseMax(-1);
    }
    coordinates.noalias() = duals * basis;
    for (Index tf = 0; tf < tf_count; ++tf) {
      LinearProgram& program = programs[tf];
      program.values.noalias() +=
          program.primal_step * program.signed_basis * coordinates.row(tf).transpose();
      for (Index target = 0; target < program.values.size(); ++target) {
        program.values[target] -= program.primal_step * program.edge_signs[target] *
                                  duals(tf, program.regulon->genes[target]);
      }
      project_onto_simplex(program.values);
    }
  }
}

}  // namespace

void minimise_absolute_distances(Strengths& strengths, const Strengths& unit_strengths,
                                 const std::vector<Regulon>& regulons, const MatrixD& basis,
                                 const RunContext& run) {
  constexpr Index tfs_per_block = 40;
  const Matrix float_basis = basis.cast<float>();
  run.parallel_blocks(std::ssize(regulons), tfs_per_block, [&](Index first, Index size) {
    std::vector<LinearProgram> programs;
    for (Index tf = first; tf < first + size; ++tf) {
      const Regulon& regulon = regulons[tf];
      if (regulon.genes.size() < 2) continue;
      LinearProgram& program = programs.emplace_back();
      program.regulon = &regulon;
      program.edge_signs = unit_strengths.coeffs()(regulon.edge_indices).cast<float>();
      program.signed_basis =
          program.edge_signs.asDiagonal() * float_basis(regulon.genes, Eigen::indexing::all);
      program.values = strengths.coeffs()(regulon.edge_indices).abs().cast<float>();
    }
    if (programs.empty() || basis.cols() == 0) return;
    solve_linear_programs(programs, float_basis, run);
    for (const LinearProgram& program : programs) {
      for (Index target = 0; target < program.best_values.size(); ++target) {
        strengths.valuePtr()[program.regulon->edge_indices[target]] =
            program.edge_signs[target] * program.best_values[target];
      }
    }
  });
}

}  // namespace regwire
