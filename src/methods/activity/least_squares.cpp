#include "regwire/methods/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <Eigen/Cholesky>

#include "core/indices.hpp"
#include "methods/activity/regulons.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/vector_kernels.hpp"

namespace regwire {
namespace {

template <typename Expression>
MatrixD sum_targets(const Expression& expression, const Strengths& strengths,
                    const RunContext& run) {
  constexpr Index samples_per_block = 384;
  MatrixD sums = MatrixD::Zero(strengths.cols(), expression.cols());
  run.parallel_blocks(expression.cols(), samples_per_block, [&](Index first, Index size) {
    for (Index gene = 0; gene < strengths.rows(); ++gene) {
      for (Strengths::InnerIterator edge(strengths, gene); edge; ++edge) {
        add_scaled(&sums(edge.col(), first), edge.value(), expression.row(gene).data() + first,
                   size);
      }
    }
  });
  return sums;
}

/// Solves one gene's normal equations. `values` is the right-hand side on entry and the solution on
/// return. `workspace` avoids an allocation per gene.
void solve_normal_equations(const MatrixD& gram, const Eigen::Map<const Eigen::VectorXi>& tfs,
                            Eigen::Map<VectorD> values, std::vector<double>& workspace) {
  constexpr double min_relative_pivot = 1e-12;
  const Index tf_count = tfs.size();
  if (tf_count == 1) {
    const double squared_norm = gram(tfs[0], tfs[0]);
    values[0] = squared_norm > 0 ? values[0] / squared_norm : 0;
    return;
  }
  workspace.resize(tf_count * tf_count);
  Eigen::Map<Eigen::MatrixXd> system(workspace.data(), tf_count, tf_count);
  system = gram(tfs, tfs);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> cholesky(system);
  bool has_full_rank = cholesky.info() == Eigen::Success;
  for (Index row = 0; row < tf_count && has_full_rank; ++row) {
    const double pivot = system(row, row) * system(row, row);
    has_full_rank = pivot > min_relative_pivot * gram(tfs[row], tfs[row]);
  }
  if (has_full_rank) {
    cholesky.solveInPlace(values);
  } else {
    values = solve_gram(gram(tfs, tfs), values);
  }
}

/// `gram` with the rows and columns of `tfs` decoupled from all others.
MatrixD decouple_tfs(const MatrixD& gram, const std::vector<int>& tfs) {
  MatrixD decoupled = gram;
  for (const int tf : tfs) {
    decoupled.row(tf).setZero();
    decoupled.col(tf).setZero();
    decoupled(tf, tf) = gram(tf, tf);
  }
  return decoupled;
}

/// The statistics of one TF's strengths that determine its scale and orientation.
struct StrengthSummary {
  double target_count = 0;
  double absolute_sum = 0;
  double prior_agreement = 0;  ///< The inner product with the prior's signs.
  double sign_sum = 0;
  double extreme_value = 0;

  [[nodiscard]] double get_orientation() const {
    if (prior_agreement != 0) return prior_agreement;
    return sign_sum != 0 ? sign_sum : extreme_value;
  }
};

}  // namespace

std::vector<FixedZero> select_zeros(const std::vector<FixedZero>& zeros,
                                    const std::vector<int>& tfs) {
  std::vector<FixedZero> selected;
  for (const FixedZero zero : zeros) {
    const auto match = std::ranges::lower_bound(tfs, zero.tf);
    if (match == tfs.end() || *match != zero.tf) continue;
    selected.push_back({static_cast<int>(match - tfs.begin()), zero.sample});
  }
  return selected;
}

Strengths make_unit_strengths(const SparseMatrix& signs) {
  Strengths strengths = signs.cast<double>();
  for (double& value : strengths.coeffs()) value = value < 0 ? -1 : 1;
  return strengths;
}

SparseMatrix extract_subnetwork(const SparseMatrix& network, const std::vector<int>& genes,
                                const std::vector<int>& tfs) {
  std::vector<int> column_of_tf(network.cols(), -1);
  for (int column = 0; column < std::ssize(tfs); ++column) column_of_tf[tfs[column]] = column;
  SparseMatrix subnetwork(std::ssize(genes), std::ssize(tfs));
  for (Index row = 0; row < subnetwork.rows(); ++row) {
    subnetwork.startVec(row);
    for (SparseMatrix::InnerIterator edge(network, genes[row]); edge; ++edge) {
      const int column = column_of_tf[edge.col()];
      if (column >= 0) subnetwork.insertBack(row, column) = edge.value();
    }
  }
  subnetwork.finalize();
  return subnetwork;
}

std::vector<int> find_targets(const SparseMatrix& network, const std::vector<int>& tfs) {
  std::vector<bool> is_selected(network.cols());
  for (const int tf : tfs) is_selected[tf] = true;
  std::vector<int> genes;
  for (int gene = 0; gene < network.rows(); ++gene) {
    SparseMatrix::InnerIterator edge(network, gene);
    while (edge && !is_selected[edge.col()]) ++edge;
    if (edge) genes.push_back(gene);
  }
  return genes;
}

std::vector<int> find_targets(const SparseMatrix& network) {
  return find_targets(network, make_index_range(network.cols()));
}

MatrixD compute_target_sums(ConstMatrixDRef expression, const Strengths& strengths,
                            const RunContext& run) {
  return sum_targets(expression, strengths, run);
}

MatrixD compute_target_sums(ConstMatrixRef expression, const Strengths& strengths,
                            const RunContext& run) {
  return sum_targets(expression, strengths, run);
}

MatrixD compute_regulon_gram(const Strengths& strengths, double ridge) {
  MatrixD gram = ridge * MatrixD::Identity(strengths.cols(), strengths.cols());
  if (is_dense_network(strengths)) {
    constexpr Index genes_per_block = 512;
    for (Index first = 0; first < strengths.rows(); first += genes_per_block) {
      const MatrixD block =
          strengths.middleRows(first, std::min(genes_per_block, strengths.rows() - first));
      gram.selfadjointView<Eigen::Upper>().rankUpdate(block.transpose());
    }
    return gram.selfadjointView<Eigen::Upper>();
  }
  for (Index gene = 0; gene < strengths.rows(); ++gene) {
    for (Strengths::InnerIterator first(strengths, gene); first; ++first) {
      for (Strengths::InnerIterator second = first; second; ++second) {
        gram(first.col(), second.col()) += first.value() * second.value();
      }
    }
  }
  return gram.selfadjointView<Eigen::Upper>();
}

MatrixD solve_activities(const MatrixD& gram, const MatrixD& target_sums,
                         const std::vector<FixedZero>& zeros) {
  MatrixD activities = solve_gram(gram, target_sums);
  if (zeros.empty()) return activities;

  std::map<int, std::vector<int>> zeros_by_sample;
  for (const FixedZero zero : zeros) zeros_by_sample[zero.sample].push_back(zero.tf);
  const MatrixD inverse = solve_gram(gram, MatrixD::Identity(gram.rows(), gram.rows()));
  const double rank = inverse.cwiseProduct(gram).sum();
  const bool has_full_rank = rank > static_cast<double>(gram.rows()) - 0.5;
  for (const auto& [sample, tfs] : zeros_by_sample) {
    if (has_full_rank) {
      // Lagrange multipliers avoid a factorisation of the unconstrained TFs for each sample.
      const MatrixD multipliers = solve_gram(inverse(tfs, tfs), activities.col(sample)(tfs));
      for (Index index = 0; index < std::ssize(tfs); ++index) {
        activities.col(sample) -= multipliers(index, 0) * inverse.col(tfs[index]);
      }
    } else {
      activities.col(sample) = solve_gram(decouple_tfs(gram, tfs), target_sums.col(sample));
    }
    for (const int tf : tfs) activities(tf, sample) = 0;
  }
  return activities;
}

void fit_strengths(Strengths& strengths, ConstMatrixDRef expression, const MatrixD& activities,
                   double ridge, const VectorD& sample_weights, const RunContext& run) {
  // A smaller block does not amortise the scheduling overhead, which recurs in every sweep.
  constexpr Index values_per_block = 1'000'000;
  const Index genes_per_block = 1 + values_per_block / std::max<Index>(expression.cols(), 1);
  MatrixD weighted_activities = activities;
  if (sample_weights.size() > 0) {
    weighted_activities.array().rowwise() *= sample_weights.transpose().array();
  }
  MatrixD gram = weighted_activities * activities.transpose();
  gram.diagonal().array() += ridge;

  run.parallel_blocks(strengths.rows(), genes_per_block, [&](Index first, Index size) {
    std::vector<double> workspace;
    for (Index gene = first; gene < first + size; ++gene) {
      const Index first_edge = strengths.outerIndexPtr()[gene];
      const Index edge_count = strengths.outerIndexPtr()[gene + 1] - first_edge;
      if (edge_count == 0) continue;
      for (Strengths::InnerIterator edge(strengths, gene); edge; ++edge) {
        edge.valueRef() = weighted_activities.row(edge.col()).dot(expression.row(gene));
      }
      solve_normal_equations(gram, {strengths.innerIndexPtr() + first_edge, edge_count},
                             {strengths.valuePtr() + first_edge, edge_count}, workspace);
    }
  });
}

VectorD compute_squared_residuals(ConstMatrixDRef expression, const Strengths& strengths,
                                  const MatrixD& activities) {
  VectorD squared_norms = VectorD::Zero(expression.cols());
  VectorD residual(expression.cols());
  for (Index gene = 0; gene < expression.rows(); ++gene) {
    std::copy_n(expression.row(gene).data(), residual.size(), residual.data());
    for (Strengths::InnerIterator edge(strengths, gene); edge; ++edge) {
      add_scaled(residual.data(), -edge.value(), activities.row(edge.col()).data(),
                 residual.size());
    }
    squared_norms += residual.cwiseAbs2();
  }
  return squared_norms;
}

void normalise_factors(Strengths& strengths, MatrixD& activities, const SparseMatrix& signs) {
  std::vector<StrengthSummary> summaries(strengths.cols());
  for (Index edge = 0; edge < strengths.nonZeros(); ++edge) {
    StrengthSummary& summary = summaries[strengths.innerIndexPtr()[edge]];
    const double value = strengths.valuePtr()[edge];
    summary.target_count += 1;
    summary.absolute_sum += std::abs(value);
    summary.prior_agreement += value * signs.valuePtr()[edge];
    if (value != 0) summary.sign_sum += std::copysign(1.0, value);
    if (std::abs(value) > std::abs(summary.extreme_value)) summary.extreme_value = value;
  }
  VectorD factors = VectorD::Ones(strengths.cols());
  for (Index tf = 0; tf < factors.size(); ++tf) {
    const StrengthSummary& summary = summaries[tf];
    if (summary.absolute_sum == 0) continue;
    factors[tf] =
        std::copysign(summary.absolute_sum / summary.target_count, summary.get_orientation());
    activities.row(tf) *= factors[tf];
  }
  for (Index edge = 0; edge < strengths.nonZeros(); ++edge) {
    strengths.valuePtr()[edge] /= factors[strengths.innerIndexPtr()[edge]];
  }
}

}  // namespace regwire
