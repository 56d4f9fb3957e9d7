#include "methods/netrex/objective.hpp"

#include "numeric/linear_algebra.hpp"
#include "numeric/vector_kernels.hpp"

namespace regwire::netrex_detail {
namespace {

using Entry = SparseMatrix::InnerIterator;
constexpr Index genes_per_block = 256;
constexpr Index tfs_per_block = 16;

SparseMatrix scale_graph(const SparseMatrix& graph, Index gene_count, double graph_weight) {
  if (graph.nonZeros() == 0 || graph_weight == 0) return {gene_count, gene_count};
  return graph * static_cast<float>(2 * graph_weight);
}

float resolve_bound(const std::optional<double>& bound, ConstMatrixRef expression) {
  return bound ? static_cast<float>(*bound) : expression.cwiseAbs().maxCoeff();
}

}  // namespace

Objective::Objective(ConstMatrixRef expression, const SparseMatrix& prior, const Sparsity& sparsity,
                     const NetrexOptions& options, const SparseMatrix& gene_graph,
                     const Vector& sample_weights, const RunContext& run)
    : expression(expression),
      prior(prior),
      sparsity(sparsity),
      options(options),
      run(run),
      prices(sparsity),
      weights(sample_weights.size() > 0 ? sample_weights : Vector::Ones(expression.cols())),
      graph(scale_graph(gene_graph, expression.rows(), options.graph_weight)),
      degrees(graph.cwiseAbs() * Vector::Ones(graph.cols())),
      strength_bound(resolve_bound(options.strength_bound, expression)),
      activity_bound(resolve_bound(options.activity_bound, expression)) {
  for (Index gene = 0; gene < expression.rows(); ++gene) {
    total_squares_ += expression.row(gene).cwiseAbs2().dot(weights);
  }
}

ActivityState Objective::compute_moments(Matrix activities) const {
  Matrix weighted = activities * weights.asDiagonal();
  Matrix gram = multiply_transposed(activities, weighted, run);
  return {std::move(activities), std::move(weighted), std::move(gram)};
}

StrengthState Objective::compute_moments(SparseMatrix strengths) const {
  const Index tf_count = strengths.cols();
  StrengthState result{{},
                       MatrixD::Zero(tf_count, tf_count),
                       Matrix::Zero(tf_count, expression.cols()),
                       compute_penalty(strengths)};
  const SparseMatrix targets = strengths.transpose();
  run.parallel_blocks(tf_count, tfs_per_block, [&](Index first, Index size) {
    for (Index tf = first; tf < first + size; ++tf) {
      double* gram = result.gram.row(tf).data();
      for (Entry target(targets, tf); target; ++target) {
        add_scaled(result.projected.row(tf).data(), target.value(),
                   expression.row(target.index()).data(), expression.cols());
        const double strength = target.value();
        for (Entry other(strengths, target.index()); other; ++other) {
          gram[other.index()] += strength * other.value();
        }
      }
    }
  });
  result.values.swap(strengths);
  return result;
}

double Objective::compute_penalty(const SparseMatrix& strengths) const {
  double sum = 0;
  for (Index gene = 0; gene < strengths.rows(); ++gene) {
    const double ridge = options.strength_ridge + degrees[gene] / 2;
    Entry prior_edge(prior, gene);
    for (Entry edge(strengths, gene); edge; ++edge) {
      while (prior_edge && prior_edge.index() < edge.index()) ++prior_edge;
      const bool in_prior = prior_edge && prior_edge.index() == edge.index();
      const double magnitude = std::abs(edge.value());
      sum += ridge * magnitude * magnitude + prices.get_l0_price(in_prior) +
             prices.get_l1_price(in_prior) * magnitude;
    }
    for (Entry neighbour(graph, gene); neighbour; ++neighbour) {
      sum -= neighbour.value() / 2 * strengths.row(gene).dot(strengths.row(neighbour.index()));
    }
  }
  return sum;
}

double Objective::evaluate(const StrengthState& strengths, const ActivityState& activities) const {
  const double cross_term =
      strengths.projected.cast<double>().cwiseProduct(activities.weighted.cast<double>()).sum();
  const double quadratic_term = strengths.gram.cwiseProduct(activities.gram.cast<double>()).sum();
  return (total_squares_ + quadratic_term) / 2 - cross_term + strengths.penalty +
         options.activity_ridge * activities.gram.diagonal().cast<double>().sum();
}

Matrix Objective::solve_unbounded_activities(const StrengthState& strengths) const {
  MatrixD system = strengths.gram;
  system.diagonal().array() += 2 * options.activity_ridge;
  return solve_gram(system, strengths.projected.cast<double>()).cast<float>();
}

std::vector<Candidate> Objective::collect_candidates(
    const SparseMatrix& strengths, const ActivityState& activities,
    const std::function<void(const GeneGradient&, std::vector<Candidate>&)>& propose) const {
  const Index tf_count = strengths.cols();
  std::vector<std::vector<Candidate>> blocks(strengths.rows() / genes_per_block + 1);
  run.parallel_blocks(strengths.rows(), genes_per_block, [&](Index first, Index size) {
    Matrix cross = expression.middleRows(first, size) * activities.weighted.transpose();
    Vector negative_gradient(tf_count);
    std::vector<Candidate> candidates;
    for (Index gene = first; gene < first + size; ++gene) {
      float* row = cross.row(gene - first).data();
      for (Entry neighbour(graph, gene); neighbour; ++neighbour) {
        for (Entry edge(strengths, neighbour.index()); edge; ++edge) {
          row[edge.index()] += neighbour.value() * edge.value();
        }
      }
      std::copy_n(row, tf_count, negative_gradient.data());
      for (Entry edge(strengths, gene); edge; ++edge) {
        add_scaled(negative_gradient.data(), -edge.value(),
                   activities.gram.row(edge.index()).data(), tf_count);
        negative_gradient[edge.index()] -= degrees[gene] * edge.value();
      }
      propose({static_cast<int>(gene), row, negative_gradient.data()}, candidates);
    }
    blocks[first / genes_per_block] = std::move(candidates);
  });
  std::vector<Candidate> merged;
  for (const auto& block : blocks) merged.insert(merged.end(), block.begin(), block.end());
  return merged;
}

}  // namespace regwire::netrex_detail
