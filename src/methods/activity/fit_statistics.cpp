#include "methods/activity/fit_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <Eigen/Cholesky>

#include "core/indices.hpp"
#include "methods/activity/regulons.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

/// The joint regression is cubic in a gene's TFs, so it is limited to this many.
constexpr Index max_joint_regulators = 48;

/// Replaces `values`, the inner products of one gene with the activities of `tfs`, by its ridge
/// coefficients. The TFs beyond the `max_joint_regulators` largest products are each regressed on
/// the residual alone.
void solve_gene_regression(const MatrixD& gram, const Eigen::Map<const Eigen::VectorXi>& tfs,
                           Eigen::Map<VectorD> values) {
  if (tfs.size() == 0) return;
  std::vector<int> joint = make_index_range(tfs.size());
  if (tfs.size() > max_joint_regulators) {
    std::ranges::nth_element(joint, joint.begin() + max_joint_regulators, {},
                             [&](int index) { return std::pair(-std::abs(values[index]), index); });
    joint.resize(max_joint_regulators);
    std::ranges::sort(joint);
  }
  const Eigen::VectorXi joint_tfs = tfs(joint);
  const Eigen::MatrixXd system = gram(joint_tfs, joint_tfs);
  const VectorD products = values(joint);
  const VectorD coefficients = system.llt().solve(products);
  if (tfs.size() > max_joint_regulators) {
    for (Index row = 0; row < max_joint_regulators; ++row) {
      const double* gram_row = gram.row(joint_tfs[row]).data();
      for (Index index = 0; index < tfs.size(); ++index) {
        values[index] -= coefficients[row] * gram_row[tfs[index]];
      }
    }
    for (Index index = 0; index < tfs.size(); ++index)
      values[index] /= gram(tfs[index], tfs[index]);
  }
  values(joint) = coefficients;
}

}  // namespace

MatrixD select_relative_expression(const Matrix& expression, const std::vector<int>& genes,
                                   Baseline baseline) {
  MatrixD selected(genes.size(), expression.cols());
  for (Index row = 0; row < selected.rows(); ++row) {
    selected.row(row) = expression.row(genes[row]).cast<double>();
    if (baseline == Baseline::mean) selected.row(row).array() -= selected.row(row).mean();
  }
  return selected;
}

void centre_activities(Matrix& activities, const RunContext& run) {
  run.parallel_for(activities.rows(), [&](Index tf) {
    activities.row(tf).array() -= static_cast<float>(activities.row(tf).cast<double>().mean());
  });
}

void regress_targets(Strengths& strengths, const MatrixD& expression, const MatrixD& activities,
                     const RunContext& run) {
  // The ridge is equivalent to this many additional samples in which the target does not respond.
  constexpr double pseudo_sample_count = 3;
  constexpr Index genes_per_block = 256;
  const double ridge = pseudo_sample_count / static_cast<double>(expression.cols());
  const Eigen::ArrayXd norms = activities.rowwise().norm();
  const VectorD inverse_norms = (norms > 0).select(norms.inverse(), 0.0);
  const MatrixD standardised = inverse_norms.asDiagonal() * activities;
  MatrixD gram = standardised * standardised.transpose();
  gram.diagonal().array() += ridge;
  run.parallel_blocks(strengths.rows(), genes_per_block, [&](Index first, Index size) {
    for (Index gene = first; gene < first + size; ++gene) {
      const int first_edge = strengths.outerIndexPtr()[gene];
      const Index edge_count = strengths.outerIndexPtr()[gene + 1] - first_edge;
      for (Strengths::InnerIterator edge(strengths, gene); edge; ++edge) {
        edge.valueRef() = standardised.row(edge.col()).dot(expression.row(gene));
      }
      solve_gene_regression(gram, {strengths.innerIndexPtr() + first_edge, edge_count},
                            {strengths.valuePtr() + first_edge, edge_count});
    }
  });
  scale_regulons(strengths, inverse_norms);
}

std::vector<float> compute_standardised_strengths(const Strengths& strengths,
                                                  const MatrixD& expression,
                                                  const MatrixD& activities) {
  const VectorD activity_norms = activities.rowwise().norm();
  std::vector<float> scores;
  scores.reserve(strengths.nonZeros());
  for (Index gene = 0; gene < strengths.rows(); ++gene) {
    const double norm = expression.row(gene).norm();
    for (Strengths::InnerIterator edge(strengths, gene); edge; ++edge) {
      scores.push_back(norm > 0 ? std::abs(edge.value()) * activity_norms[edge.col()] / norm : 0);
    }
  }
  return scores;
}

template <typename DenseMatrix>
std::vector<float> compute_variance_explained(const DenseMatrix& expression,
                                              const DenseMatrix& activities,
                                              const std::vector<GeneTfPair>& edges) {
  const VectorD gene_squares = expression.rowwise().squaredNorm().template cast<double>();
  std::vector<double> explained_squares(activities.rows());
  std::vector<double> target_squares(activities.rows());
  std::vector<float> fractions(activities.rows(), std::numeric_limits<float>::quiet_NaN());
  for (const auto [gene, tf] : edges) {
    const double inner_product = activities.row(tf).dot(expression.row(gene));
    explained_squares[tf] += inner_product * inner_product;
    target_squares[tf] += gene_squares[gene];
    fractions[tf] = 0;
  }
  for (Index tf = 0; tf < activities.rows(); ++tf) {
    const double upper_bound = target_squares[tf] * activities.row(tf).squaredNorm();
    if (upper_bound > 0) fractions[tf] = static_cast<float>(explained_squares[tf] / upper_bound);
  }
  return fractions;
}

template std::vector<float> compute_variance_explained(const Matrix&, const Matrix&,
                                                       const std::vector<GeneTfPair>&);
template std::vector<float> compute_variance_explained(const MatrixD&, const MatrixD&,
                                                       const std::vector<GeneTfPair>&);

double compute_activity_independence(const MatrixD& activities) {
  if (activities.rows() > activities.cols()) return 0;
  MatrixD normalised = activities;
  for (auto row : normalised.rowwise()) row.normalize();
  const VectorD eigenvalues = decompose_symmetric(normalised * normalised.transpose()).values;
  return eigenvalues[0] > 0 ? std::sqrt(std::max(0.0, eigenvalues.minCoeff()) / eigenvalues[0]) : 0;
}

std::vector<std::vector<int>> find_correlated_rows(Matrix rows, double min_correlation,
                                                   const RunContext& run) {
  standardise_rows(rows);
  normalise_rows(rows);
  const Matrix correlations = multiply_transposed(rows, rows, run).cwiseAbs();
  std::vector<std::vector<int>> matches(rows.rows());
  for (Index row = 0; row < rows.rows(); ++row) {
    for (int other = 0; other < rows.rows(); ++other) {
      if (other != row && correlations(row, other) >= min_correlation) {
        matches[row].push_back(other);
      }
    }
    std::ranges::stable_sort(matches[row], {},
                             [&](int other) { return -correlations(row, other); });
  }
  return matches;
}

}  // namespace regwire
