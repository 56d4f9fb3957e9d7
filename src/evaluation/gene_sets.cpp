#include "evaluation/gene_sets.hpp"

#include <algorithm>

#include "evaluation/name_indices.hpp"

namespace regwire {
namespace {

SparseMatrix build_set_matrix(Index row_count, Index column_count,
                              const std::vector<Triplet>& entries) {
  SparseMatrix pattern(row_count, column_count);
  pattern.setFromTriplets(entries.begin(), entries.end());
  return pattern;
}

}  // namespace

SparseMatrix build_regulator_sets(const Network& network, const Names& genes) {
  const std::vector<int> rows = find_name_indices(network.targets, genes);
  std::vector<Triplet> entries;
  for (const Edge& edge : network.edges) {
    if (rows[edge.target] >= 0) entries.emplace_back(rows[edge.target], edge.source, 1);
  }
  return build_set_matrix(std::ssize(genes), std::ssize(network.sources), entries);
}

SparseMatrix build_term_sets(Network annotations, const Names& genes) {
  const SparseMatrix by_target = build_regulator_sets(annotations, genes);
  std::swap(annotations.sources, annotations.targets);
  for (Edge& edge : annotations.edges) std::swap(edge.source, edge.target);
  const SparseMatrix by_source = build_regulator_sets(annotations, genes);
  return by_target.nonZeros() >= by_source.nonZeros() ? by_target : by_source;
}

SparseMatrix build_gene_links(const Network& links, const Names& genes) {
  const std::vector<int> gene_of_source = find_name_indices(links.sources, genes);
  const std::vector<int> gene_of_target = find_name_indices(links.targets, genes);
  std::vector<Triplet> entries;
  for (const Edge& edge : links.edges) {
    const auto [row, column] =
        std::minmax(gene_of_source[edge.source], gene_of_target[edge.target]);
    if (row >= 0 && row != column) entries.emplace_back(row, column, 1);
  }
  return build_set_matrix(std::ssize(genes), std::ssize(genes), entries);
}

}  // namespace regwire
