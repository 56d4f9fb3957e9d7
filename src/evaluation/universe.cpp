#include "evaluation/universe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evaluation/name_indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Matches exactly, because names that differ only in case can be different genes.
std::vector<int> find_tf_gene_indices(const Names& tfs, const Names& genes) {
  const NameIndex gene_index(genes);
  std::vector<int> indices;
  for (const std::string& tf : tfs) indices.push_back(gene_index.find(tf));
  return indices;
}

Universe build_gold_universe(const Network& gold, GoldGenes gene_set) {
  const std::vector<int> target_of_source = find_tf_gene_indices(gold.sources, gold.targets);
  std::vector<bool> has_target(gold.sources.size());
  std::vector<bool> has_regulator(gold.targets.size());
  for (const Edge& edge : gold.edges) {
    if (target_of_source[edge.source] == edge.target) continue;
    has_target[edge.source] = has_regulator[edge.target] = true;
  }
  Names tfs;
  Names genes;
  for (std::size_t source = 0; source < gold.sources.size(); ++source) {
    if (!has_target[source]) continue;
    tfs.push_back(gold.sources[source]);
    if (gene_set == GoldGenes::genes) genes.push_back(tfs.back());
  }
  for (std::size_t target = 0; target < gold.targets.size(); ++target) {
    if (has_regulator[target]) genes.push_back(gold.targets[target]);
  }
  return {std::move(tfs), std::move(genes)};
}

bool is_low_overlap(Index match_count, const Names& left, const Names& right) {
  constexpr Index min_overlap_divisor = 10;
  return match_count * min_overlap_divisor < std::min(std::ssize(left), std::ssize(right));
}

}  // namespace

Universe::Universe(Names tf_names, Names gene_names)
    : tfs(sort_unique_names(std::move(tf_names))),
      genes(sort_unique_names(std::move(gene_names))),
      tf_rows(find_tf_gene_indices(tfs, genes)) {}

Universe::Universe(const Network& gold, GoldGenes gene_set)
    : Universe(build_gold_universe(gold, gene_set)) {}

Index Universe::count_pairs() const {
  return std::ssize(tfs) * std::ssize(genes) - count_valid_indices(tf_rows);
}

UniverseIndexMap::UniverseIndexMap(const Network& network, const Universe& universe)
    : tf_of_source_(find_name_indices(network.sources, universe.tfs)),
      gene_of_target_(find_name_indices(network.targets, universe.genes)) {
  for (const int tf : tf_of_source_) gene_of_source_.push_back(tf < 0 ? -1 : universe.tf_rows[tf]);
}

SparseMatrix build_edge_matrix(const Network& network, const Universe& universe) {
  const UniverseIndexMap index_map(network, universe);
  std::vector<Triplet> triplets;
  for (const Edge& edge : network.edges) {
    if (const auto pair = index_map.find_pair(edge)) {
      triplets.emplace_back(pair->gene, pair->tf, edge.sign);
    }
  }
  SparseMatrix edges(std::ssize(universe.genes), std::ssize(universe.tfs));
  edges.setFromTriplets(triplets.begin(), triplets.end());
  return edges;
}

void check_name_overlap(const Network& network, const std::string& path, const Universe& universe,
                        Diagnostics& diagnostics) {
  if (network.edges.empty()) return;
  const auto count_matches = [&](const Names& queries, const Names& reference) {
    const NameMatch match = match_names(queries, reference);
    if (!match.note.empty()) diagnostics.notes.push_back(path + ": " + match.note);
    return match.match_count;
  };
  const Index tf_count = count_matches(network.sources, universe.tfs);
  const Index gene_count = count_matches(network.targets, universe.genes);
  if (!is_low_overlap(tf_count, universe.tfs, network.sources) &&
      !is_low_overlap(gene_count, universe.genes, network.targets)) {
    return;
  }
  const bool is_swapped = match_names(network.targets, universe.tfs).match_count > tf_count &&
                          match_names(network.sources, universe.genes).match_count > gene_count;
  const std::string message = fmt::format(
      "{} has {} TFs and {} targets in common with the gold standard. Its TFs include {} and its "
      "targets {}; the gold standard's include {} and {}. {}",
      path, tf_count, gene_count, format_examples(network.sources),
      format_examples(network.targets), format_examples(universe.tfs),
      format_examples(universe.genes),
      is_swapped ? "Its columns seem to be swapped" : "Use the same kind of name in both");
  if (tf_count == 0 || gene_count == 0) throw InputError(message);
  diagnostics.warnings.push_back(message);
}

}  // namespace regwire
