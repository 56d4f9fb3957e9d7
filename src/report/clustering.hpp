#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire::reporting {

/// Joins two nodes of a dendrogram with n leaves. Node i < n is `leaf_order[i]`, and node n + j is
/// the result of merge j.
struct ClusterMerge {
  int first = 0;
  int second = 0;
  float height = 0;
};

struct Dendrogram {
  std::vector<int> leaf_order;       ///< Row indices, with each cluster contiguous.
  std::vector<ClusterMerge> merges;  ///< The last one is the root.
};

/// Clusters the rows of `profiles` by average linkage on 1 - Pearson correlation. A missing value
/// counts as its row's mean. With fewer than 3 rows or columns, the rows keep their order and there
/// are no merges.
[[nodiscard]] Dendrogram cluster_rows(Matrix profiles);

}  // namespace regwire::reporting
