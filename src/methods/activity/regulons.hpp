#pragma once

#include <vector>

#include "regwire/methods/activity_scores.hpp"

// Column operations on a network in compressed row storage. A regulon is one TF's column.
namespace regwire {

/// The activity of a TF with fewer targets says more about those genes than about the TF.
inline constexpr int min_reliable_targets = default_min_tested_targets;

struct Regulon {
  std::vector<int> genes;         ///< In ascending order.
  std::vector<int> edge_indices;  ///< For each gene, the edge's index in the network's storage.
};

[[nodiscard]] std::vector<Regulon> list_regulons(const Strengths& network);

/// The edges of `network`, in its storage order.
[[nodiscard]] std::vector<GeneTfPair> list_stored_edges(const Strengths& network);

/// Whether products over the pairs of each gene's TFs are faster as dense matrix products, whose
/// cost does not grow with the edge count.
[[nodiscard]] bool is_dense_network(const Strengths& network);

/// Each TF's sum of `edge_values`, which are in the storage order of `network`.
[[nodiscard]] Eigen::ArrayXd sum_by_regulon(const Strengths& network,
                                            const Eigen::ArrayXd& edge_values);

[[nodiscard]] Eigen::ArrayXd count_regulon_targets(const Strengths& network);

/// (sum |w|)^2 / sum w^2 for each TF: its target count if all its weights have the same size.
[[nodiscard]] Eigen::ArrayXd count_effective_targets(const Strengths& weights);

/// The absolute weights, each times (d + 1)^-exponent. The degree d of a gene is the sum of its
/// absolute weights, each relative to the largest of its TF.
[[nodiscard]] Strengths weight_by_degree(const Strengths& weights, double exponent);

/// Multiplies each TF's weights by its entry of `factors`.
void scale_regulons(Strengths& weights, const VectorD& factors);

/// Scales each TF's weights to a Euclidean norm of 1, unless all are zero.
void normalise_regulons(Strengths& weights);

}  // namespace regwire
