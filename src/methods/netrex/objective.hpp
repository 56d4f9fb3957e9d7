#pragma once

#include <functional>
#include <vector>

#include "methods/netrex/edge_selection.hpp"
#include "regwire/methods/netrex.hpp"

namespace regwire::netrex_detail {

/// The lower bound v on every curvature. It prevents division by zero for a TF without activity.
inline constexpr float min_curvature = 1e-9F;

/// The activities A, with the moments that the strength update needs.
struct ActivityState {
  Matrix values;
  Matrix weighted;  ///< Each sample's column times its weight.
  Matrix gram;      ///< A * weighted'.
};

/// The strengths S, with the moments that the activity update needs.
struct StrengthState {
  SparseMatrix values;
  MatrixD gram;        ///< S' * S.
  Matrix projected;    ///< S' * E.
  double penalty = 0;  ///< Every term of the objective that depends on S alone.
};

/// One gene's row of the gradient with respect to S, over all TFs.
struct GeneGradient {
  int gene = 0;
  /// The row of E * A', plus the graph-weighted strengths of the gene's neighbours.
  const float* cross = nullptr;
  /// Of the residual term and the graph term. The callback may overwrite it.
  float* negative_gradient = nullptr;
};

/// NetREX's objective H for one data set, shared by both solvers:
/// |E - SA|^2 / 2 + kappa tr(S' Laplacian S) + xi |S|^2 + mu |A|^2 + prices.
class Objective {
 public:
  Objective(ConstMatrixRef expression, const SparseMatrix& prior, const Sparsity& sparsity,
            const NetrexOptions& options, const SparseMatrix& gene_graph,
            const Vector& sample_weights, const RunContext& run);

  [[nodiscard]] ActivityState compute_moments(Matrix activities) const;
  [[nodiscard]] StrengthState compute_moments(SparseMatrix strengths) const;
  [[nodiscard]] double evaluate(const StrengthState& strengths,
                                const ActivityState& activities) const;

  /// The activities that minimise the objective for `strengths`, ignoring `activity_bound`.
  [[nodiscard]] Matrix solve_unbounded_activities(const StrengthState& strengths) const;

  /// Calls `propose` for each gene; it appends that gene's candidates in ascending TF order.
  /// Genes are processed in parallel blocks, so no dense genes x TFs matrix is allocated.
  [[nodiscard]] std::vector<Candidate> collect_candidates(
      const SparseMatrix& strengths, const ActivityState& activities,
      const std::function<void(const GeneGradient&, std::vector<Candidate>&)>& propose) const;

  [[nodiscard]] SparseMatrix build_strengths(const std::vector<Candidate>& edges) const {
    return to_strength_matrix(edges, prior.rows(), prior.cols());
  }

  const Eigen::Ref<const Matrix> expression;
  const SparseMatrix& prior;
  const Sparsity& sparsity;
  const NetrexOptions& options;
  const RunContext& run;
  const Prices prices;
  const Vector weights;
  /// 2 kappa times the gene similarities, and the absolute sum of each row. Absolute degrees keep
  /// the Laplacian positive semidefinite when some similarities are negative.
  const SparseMatrix graph;
  const Vector degrees;
  const float strength_bound;
  const float activity_bound;

 private:
  [[nodiscard]] double compute_penalty(const SparseMatrix& strengths) const;

  double total_squares_ = 0;
};

[[nodiscard]] NetrexFit solve_by_blocks(const Objective& objective);
[[nodiscard]] NetrexFit solve_by_palm(const Objective& objective);

/// The strengths that minimise the smooth, unbounded part of the objective for these activities.
[[nodiscard]] Matrix solve_unbounded_strengths(const Objective& objective,
                                               const ActivityState& activities);

}  // namespace regwire::netrex_detail
