#include "methods/infer/gene_clusters.hpp"

#include <algorithm>

#include "core/indices.hpp"
#include "methods/infer/hyperparameters.hpp"

namespace regwire::inference {
namespace {

/// Whether the prior assigns TFs to groups of genes. If so, nearest neighbours that share one TF
/// mostly share all; with independent errors, few do.
bool has_copied_rows(const Labels& labels, const NeighborLists& neighbors) {
  int overlapping_count = 0;
  int identical_count = 0;
  for (Index gene = 0; gene < labels.row_count(); ++gene) {
    if (neighbors[gene].empty()) continue;
    const auto tfs = labels.get_tfs(gene);
    const auto neighbor_tfs = labels.get_tfs(neighbors[gene].front().row);
    const bool is_informative = tfs.size() + neighbor_tfs.size() > 2;
    if (!is_informative || std::ranges::find_first_of(tfs, neighbor_tfs) == tfs.end()) continue;
    ++overlapping_count;
    identical_count += std::ranges::equal(tfs, neighbor_tfs);
  }
  const auto& parameters = hyperparameters.clusters;
  return identical_count >
         parameters.copied_row_fraction * overlapping_count + parameters.copied_row_margin;
}

/// Average-linkage clustering, closest pairs first.
/// @return for each gene, the first gene of its cluster
std::vector<int> find_cluster_roots(const Matrix& profiles, const Labels& labels,
                                    const NeighborLists& neighbors, bool is_copied) {
  const auto& parameters = hyperparameters.clusters;
  std::vector<std::tuple<float, int, int>> links;
  for (int gene = 0; gene < labels.row_count(); ++gene) {
    const auto tfs = labels.get_tfs(gene);
    if (tfs.empty()) continue;
    const std::span nearest(neighbors[gene]);
    const std::size_t candidate_count = std::min(parameters.candidate_count, nearest.size());
    for (const Neighbor& neighbor : nearest.first(candidate_count)) {
      if (std::ranges::equal(tfs, labels.get_tfs(neighbor.row))) {
        links.emplace_back(-neighbor.cosine, gene, neighbor.row);
      }
    }
  }
  std::ranges::sort(links);

  const auto thresholds = is_copied ? parameters.copied_rows : parameters.independent_rows;
  std::vector<int> parents = make_index_range(labels.row_count());
  const auto find_root = [&](int gene) {
    while (parents[gene] != gene) gene = parents[gene];
    return gene;
  };
  Matrix sums = profiles;
  std::vector<int> sizes(labels.row_count(), 1);
  for (const auto& [distance, gene, neighbor] : links) {
    const int first = std::min(find_root(gene), find_root(neighbor));
    const int second = std::max(find_root(gene), find_root(neighbor));
    if (first == second || sizes[first] + sizes[second] > parameters.max_size) continue;
    const float threshold =
        labels.get_tfs(gene).size() == 1 ? thresholds.single_edge : thresholds.multiple_edges;
    if (sums.row(first).dot(sums.row(second)) <= threshold * sizes[first] * sizes[second]) continue;
    parents[second] = first;
    sizes[first] += sizes[second];
    sums.row(first) += sums.row(second);
  }
  for (int& parent : parents) parent = find_root(parent);
  return parents;
}

Labels merge_labels(const Labels& labels, const std::vector<int>& gene_clusters,
                    const SparseMatrix& membership) {
  Labels merged;
  merged.weights = membership * labels.weights;
  merged.signs = Vector::Zero(merged.edge_count());
  merged.ranks = Matrix::Zero(merged.edge_count(), labels.ranks.cols());
  for (Index gene = 0; gene < labels.row_count(); ++gene) {
    const Index degree = std::ssize(labels.get_tfs(gene));
    const int source = labels.get_first_edge(gene);
    const int target = merged.get_first_edge(gene_clusters[gene]);
    merged.signs.segment(target, degree) += labels.signs.segment(source, degree);
    merged.ranks.middleRows(target, degree) =
        merged.ranks.middleRows(target, degree).cwiseMax(labels.ranks.middleRows(source, degree));
  }
  merged.signs = merged.signs.cwiseSign();
  return merged;
}

/// With few TFs a gene's degree is mostly its own label, so the prior's bias towards highly
/// expressed genes is estimated in bins of expression level instead.
/// @param order the rows in ascending order of level
Vector compute_expected_degrees(const Labels& labels, const std::vector<int>& order) {
  Vector degrees(labels.row_count());
  for (Index row = 0; row < degrees.size(); ++row) degrees[row] = labels.get_tfs(row).size();
  if (!labels.is_every_row_labelled()) return degrees;

  const auto& parameters = hyperparameters.labels;
  const float mean_degree = degrees.mean();
  const Index bin_count = std::clamp<Index>(
      labels.edge_count() / parameters.min_edges_per_level_bin, 1, parameters.max_level_bin_count);
  for (Index bin = 0; bin < bin_count; ++bin) {
    const std::vector<int> rows(order.begin() + bin * degrees.size() / bin_count,
                                order.begin() + (bin + 1) * degrees.size() / bin_count);
    // One pseudo-edge keeps every bin positive.
    const float edge_count = degrees(rows).sum();
    degrees(rows).setConstant((edge_count + 1) / (rows.size() + 1 / mean_degree));
  }
  return degrees;
}

}  // namespace

GeneClusters cluster_genes(const Embedding& embedding, const Labels& labels,
                           const std::vector<int>& tf_rows, const RunContext& run) {
  const Profiles& genes = embedding.profiles;
  GeneClusters clusters;
  std::vector<int>& gene_clusters = clusters.gene_clusters;
  const NeighborLists neighbors =
      find_nearest_neighbors(genes.leading, labels.find_labelled_rows(), run);
  clusters.has_copied_rows = has_copied_rows(labels, neighbors);
  const std::vector<int> roots =
      find_cluster_roots(genes.leading, labels, neighbors, clusters.has_copied_rows);
  std::vector<int> sizes;
  for (int gene = 0; gene < labels.row_count(); ++gene) {
    const bool is_root = roots[gene] == gene;
    if (is_root) sizes.push_back(0);
    gene_clusters.push_back(is_root ? std::ssize(sizes) - 1 : gene_clusters[roots[gene]]);
    ++sizes[gene_clusters.back()];
  }
  std::vector<Triplet> entries;
  for (int gene = 0; gene < labels.row_count(); ++gene) {
    const int cluster = gene_clusters[gene];
    entries.emplace_back(cluster, gene, 1.0F / sizes[cluster]);
    clusters.merged_gene_count += sizes[cluster] > 1;
  }
  SparseMatrix membership(std::ssize(sizes), labels.row_count());
  membership.setFromTriplets(entries.begin(), entries.end());
  clusters.profiles = genes.combine_rows(membership);
  clusters.labels = merge_labels(labels, gene_clusters, membership);
  const Vector levels = membership * embedding.levels;
  clusters.level_order = make_index_range(levels.size());
  std::ranges::stable_sort(clusters.level_order, {}, [&](int row) { return levels[row]; });
  clusters.expected_degrees = compute_expected_degrees(clusters.labels, clusters.level_order);
  clusters.neighbors =
      merge_neighbor_lists(neighbors, gene_clusters, clusters.profiles.leading, run);

  clusters.tf_profiles = Matrix::Zero(labels.tf_count(), genes.leading.cols());
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    const int gene = tf_rows[tf];
    if (gene >= 0) clusters.tf_profiles.row(tf) = genes.leading.row(gene);
    clusters.tf_clusters.push_back(gene >= 0 ? gene_clusters[gene] : -1);
  }
  return clusters;
}

}  // namespace regwire::inference
