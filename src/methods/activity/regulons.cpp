#include "methods/activity/regulons.hpp"

#include <algorithm>
#include <cmath>

namespace regwire {

std::vector<Regulon> list_regulons(const Strengths& network) {
  std::vector<Regulon> regulons(network.cols());
  const int* row_starts = network.outerIndexPtr();
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (int edge = row_starts[gene]; edge < row_starts[gene + 1]; ++edge) {
      Regulon& regulon = regulons[network.innerIndexPtr()[edge]];
      regulon.genes.push_back(gene);
      regulon.edge_indices.push_back(edge);
    }
  }
  return regulons;
}

std::vector<GeneTfPair> list_stored_edges(const Strengths& network) {
  std::vector<GeneTfPair> edges;
  edges.reserve(network.nonZeros());
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (Strengths::InnerIterator edge(network, gene); edge; ++edge) {
      edges.push_back({gene, edge.index()});
    }
  }
  return edges;
}

bool is_dense_network(const Strengths& network) {
  // A dense multiply-add is about 30 times faster than a scattered one, and 0.18^2 = 1 / 30.
  constexpr double min_density = 0.18;
  constexpr Index min_tf_count = 200;
  return network.cols() >= min_tf_count && static_cast<double>(network.nonZeros()) >
                                               min_density * static_cast<double>(network.size());
}

Eigen::ArrayXd sum_by_regulon(const Strengths& network, const Eigen::ArrayXd& edge_values) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(network.cols());
  for (Index edge = 0; edge < edge_values.size(); ++edge) {
    sums[network.innerIndexPtr()[edge]] += edge_values[edge];
  }
  return sums;
}

Eigen::ArrayXd count_regulon_targets(const Strengths& network) {
  return sum_by_regulon(network, Eigen::ArrayXd::Ones(network.nonZeros()));
}

Eigen::ArrayXd count_effective_targets(const Strengths& weights) {
  const Eigen::ArrayXd squares = sum_by_regulon(weights, weights.coeffs().square());
  return (squares > 0)
      .select(sum_by_regulon(weights, weights.coeffs().abs()).square() / squares, 0.0);
}

Strengths weight_by_degree(const Strengths& weights, double exponent) {
  Strengths weighted = weights.cwiseAbs();
  Eigen::ArrayXd maxima = Eigen::ArrayXd::Zero(weighted.cols());
  for (Index edge = 0; edge < weighted.nonZeros(); ++edge) {
    double& maximum = maxima[weighted.innerIndexPtr()[edge]];
    maximum = std::max(maximum, weighted.valuePtr()[edge]);
  }
  const VectorD inverse_maxima = (maxima > 0).select(maxima.inverse(), 0.0);
  const VectorD degrees = weighted * inverse_maxima;
  for (Index gene = 0; gene < weighted.rows(); ++gene) {
    weighted.row(gene) *= std::pow(degrees[gene] + 1, -exponent);
  }
  return weighted;
}

void scale_regulons(Strengths& weights, const VectorD& factors) {
  for (Index edge = 0; edge < weights.nonZeros(); ++edge) {
    weights.valuePtr()[edge] *= factors[weights.innerIndexPtr()[edge]];
  }
}

void normalise_regulons(Strengths& weights) {
  const Eigen::ArrayXd squared_norms = sum_by_regulon(weights, weights.coeffs().square());
  scale_regulons(weights, (squared_norms > 0).select(squared_norms.rsqrt(), 0.0));
}

}  // namespace regwire
