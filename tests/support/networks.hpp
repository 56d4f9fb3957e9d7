#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "regwire/core/random.hpp"
#include "regwire/methods/identifiability.hpp"

namespace regwire::testing_networks {

/// An unsigned network from rows such as "110".
inline SparseMatrix parse_network(const std::vector<std::string>& rows) {
  SparseMatrix network(std::ssize(rows), std::ssize(rows.front()));
  for (Index gene = 0; gene < network.rows(); ++gene) {
    for (Index tf = 0; tf < network.cols(); ++tf) {
      if (rows[gene][tf] == '1') network.insert(gene, tf) = 0;
    }
  }
  network.makeCompressed();
  return network;
}

inline std::vector<std::string> draw_pattern_rows(Index gene_count, Index tf_count, double density,
                                                  Random& random) {
  std::vector<std::string> rows(gene_count, std::string(tf_count, '0'));
  for (std::string& row : rows) {
    for (char& symbol : row) symbol = random.draw_uniform() < density ? '1' : '0';
  }
  return rows;
}

inline SparseMatrix draw_compliant_network(Index gene_count, Index tf_count, Random& random) {
  while (true) {
    SparseMatrix network = parse_network(draw_pattern_rows(gene_count, tf_count, 0.3, random));
    if (Identifiability(network).is_compliant()) return network;
  }
}

inline MatrixD draw_normal_values(Index rows, Index columns, Random& random) {
  return random.draw_normal_matrix(rows, columns).cast<double>();
}

struct SyntheticData {
  SparseMatrix network;
  Strengths strengths;
  MatrixD activities;
  MatrixD expression;
};

inline SyntheticData simulate_factors(const SparseMatrix& network, Index sample_count, double noise,
                                      bool is_positive, Random& random) {
  SyntheticData data{network,
                     make_unit_strengths(network),
                     draw_normal_values(network.cols(), sample_count, random),
                     {}};
  for (double& value : data.strengths.coeffs()) {
    value = (0.5 + random.draw_uniform()) * (is_positive || random.draw_uniform() < 0.5 ? 1 : -1);
  }
  data.expression = data.strengths * data.activities;
  data.expression += noise * draw_normal_values(network.rows(), sample_count, random);
  return data;
}

/// The minimum absolute cosine between corresponding rows.
inline double compute_min_cosine(const MatrixD& left, const MatrixD& right) {
  double min_cosine = 1;
  for (Index row = 0; row < left.rows(); ++row) {
    const double cosine = left.row(row).normalized().dot(right.row(row).normalized());
    if (!(std::abs(cosine) >= min_cosine)) min_cosine = std::abs(cosine);
  }
  return min_cosine;
}

inline bool is_non_increasing(const std::vector<double>& values) {
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (!(values[index] <= values[index - 1] + 1e-9 * values.front())) return false;
  }
  return true;
}

}  // namespace regwire::testing_networks
