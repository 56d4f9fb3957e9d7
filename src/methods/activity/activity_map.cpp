#include "methods/activity/regulons.hpp"
#include "methods/activity/target_summation.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/methods/activity.hpp"

namespace regwire {

MatrixD ActivityMap::apply(ConstMatrixRef expression, const RunContext& run) const {
  constexpr Index samples_per_block = 128;
  const TargetSummation summation(weights, offset_weights);
  MatrixD activities(weights.cols(), expression.cols());
  run.parallel_blocks(expression.cols(), samples_per_block, [&](Index first, Index size) {
    MatrixD sums = summation.sum_samples(expression.middleCols(first, size)).target_sums;
    if (mixing.size() > 0) sums = mixing * sums;
    activities.middleCols(first, size) = sums;
  });
  return activities;
}

void ActivityMap::flip_signs(const VectorD& signs) {
  scale_regulons(weights, signs);
  if (mixing.size() > 0) mixing = signs.asDiagonal() * mixing * signs.asDiagonal();
}

Strengths ActivityMap::compute_coefficients() const {
  Strengths coefficients = weights;
  if (mixing.size() == 0) return coefficients;
  constexpr Index genes_per_block = 512;
  const bool is_dense = is_dense_network(weights);
  MatrixD products;
  for (Index gene = 0; gene < weights.rows(); ++gene) {
    if (is_dense && gene % genes_per_block == 0) {
      const MatrixD block =
          weights.middleRows(gene, std::min(genes_per_block, weights.rows() - gene));
      products.noalias() = block * mixing.transpose();
    }
    for (Strengths::InnerIterator edge(coefficients, gene); edge; ++edge) {
      edge.valueRef() = is_dense ? products(gene % genes_per_block, edge.col())
                                 : weights.row(gene).dot(mixing.row(edge.col()));
    }
  }
  return coefficients;
}

ActivityMap make_least_squares_map(const Strengths& strengths) {
  const MatrixD identity = MatrixD::Identity(strengths.cols(), strengths.cols());
  return {strengths, solve_gram(compute_regulon_gram(strengths), identity), {}};
}

}  // namespace regwire
