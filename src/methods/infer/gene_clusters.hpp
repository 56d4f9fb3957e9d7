#pragma once

#include <vector>

#include "methods/infer/labels.hpp"
#include "methods/infer/profiles.hpp"
#include "numeric/nearest_neighbors.hpp"

namespace regwire::inference {

/// Clusters of co-expressed genes with identical prior rows, such as an operon behind one motif
/// hit. Each is one observation, so that correlated label errors do not inflate the evidence. Most
/// clusters hold one gene.
struct GeneClusters {
  std::vector<int> gene_clusters;  ///< The cluster of each gene.
  Profiles profiles;
  Labels labels;
  /// Per cluster: its number of edges under the null hypothesis. That is its degree, or, if
  /// `Labels::is_every_row_labelled`, the mean degree at its expression level.
  Vector expected_degrees;
  std::vector<int> level_order;  ///< The clusters in ascending order of mean expression.
  NeighborLists neighbors;       ///< Among the labelled clusters.
  Matrix tf_profiles;            ///< The leading profile of each TF's own gene, or zeros.
  std::vector<int> tf_clusters;  ///< The cluster of each TF's own gene, or -1.
  bool has_copied_rows = false;  ///< Whether the prior assigns TFs to whole groups of genes.
  Index merged_gene_count = 0;   ///< Genes in clusters of two or more.
};

/// @param tf_rows the row of each TF's own gene in `embedding`, or -1
[[nodiscard]] GeneClusters cluster_genes(const Embedding& embedding, const Labels& labels,
                                         const std::vector<int>& tf_rows, const RunContext& run);

}  // namespace regwire::inference
