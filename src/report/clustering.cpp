#include "report/clustering.hpp"

#include <algorithm>

#include "core/indices.hpp"

namespace regwire::reporting {
namespace {

constexpr Index min_cluster_dimension = 3;

Matrix compute_correlation_distances(Matrix profiles) {
  for (auto profile : profiles.rowwise()) {
    const Eigen::ArrayXf values = profile;
    const auto is_finite = values.isFinite();
    const float mean = is_finite.select(values, 0).sum() / static_cast<float>(is_finite.count());
    profile = is_finite.select(values - mean, 0).matrix().normalized();
  }
  Matrix distances = profiles * profiles.transpose();
  // The chain terminates only if the distances are exactly symmetric.
  for (Index row = 0; row < distances.rows(); ++row) {
    for (Index column = 0; column < row; ++column) {
      distances(column, row) = distances(row, column) = 1 - distances(row, column);
    }
  }
  return distances;
}

/// The nearest-neighbour chain algorithm. In the returned merges, leaf i is row i.
std::vector<ClusterMerge> link_clusters(Matrix distances) {
  const auto leaf_count = static_cast<int>(distances.rows());
  // A cluster occupies the row of one of its leaves.
  std::vector<int> active_rows = make_index_range(leaf_count);
  std::vector<int> row_nodes = active_rows;
  std::vector<float> cluster_sizes(leaf_count, 1);
  std::vector<int> chain;
  std::vector<ClusterMerge> merges;
  while (active_rows.size() > 1) {
    if (chain.empty()) chain.push_back(active_rows.front());
    const int last = chain.back();
    const int previous = chain.size() > 1 ? chain[chain.size() - 2] : -1;
    // `previous` wins ties, which prevents cycles.
    int nearest = previous;
    for (const int row : active_rows) {
      if (row == last) continue;
      if (nearest < 0 || distances(last, row) < distances(last, nearest)) nearest = row;
    }
    if (nearest != previous) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    std::erase(active_rows, last);
    const int node = leaf_count + static_cast<int>(merges.size());
    merges.push_back({row_nodes[previous], row_nodes[last], distances(previous, last)});
    row_nodes[previous] = node;
    cluster_sizes[previous] += cluster_sizes[last];
    const float weight = cluster_sizes[last] / cluster_sizes[previous];
    for (const int row : active_rows) {
      distances(previous, row) += weight * (distances(last, row) - distances(previous, row));
      distances(row, previous) = distances(previous, row);
    }
  }
  return merges;
}

}  // namespace

Dendrogram cluster_rows(Matrix profiles) {
  const auto leaf_count = static_cast<int>(profiles.rows());
  if (std::min(profiles.rows(), profiles.cols()) < min_cluster_dimension) {
    return {.leaf_order = make_index_range(leaf_count)};
  }
  Dendrogram tree{.merges = link_clusters(compute_correlation_distances(std::move(profiles)))};
  // A depth-first traversal from the root, which renumbers each leaf by its rank.
  int root = 2 * leaf_count - 2;
  std::vector<int*> pending_nodes{&root};
  while (!pending_nodes.empty()) {
    int& node = *pending_nodes.back();
    pending_nodes.pop_back();
    if (node < leaf_count) {
      tree.leaf_order.push_back(node);
      node = static_cast<int>(tree.leaf_order.size()) - 1;
    } else {
      ClusterMerge& merge = tree.merges[node - leaf_count];
      pending_nodes.insert(pending_nodes.end(), {&merge.second, &merge.first});
    }
  }
  return tree;
}

}  // namespace regwire::reporting
