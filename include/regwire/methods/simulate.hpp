#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/random.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

struct SimulatedEdge {
  int tf = 0;
  int gene = 0;
  float weight = 1;

  /// Orders by TF, then by gene.
  [[nodiscard]] bool operator<(const SimulatedEdge& other) const {
    return tf != other.tf ? tf < other.tf : gene < other.gene;
  }
};

/// A ground-truth network, or a prior derived from one.
struct SimulatedNetwork {
  Index gene_count = 0;
  std::vector<int> tf_rows;          ///< Each TF's own gene, which it never regulates, or -1.
  std::vector<SimulatedEdge> edges;  ///< Sorted.

  [[nodiscard]] Index tf_count() const { return std::ssize(tf_rows); }
};

/// `edge_count` uniformly distributed edges of weight 1. No TF is among the genes.
[[nodiscard]] SimulatedNetwork draw_uniform_network(Index gene_count, Index tf_count,
                                                    Index edge_count, Random& random);

/// About `edge_count` signed edges in regulons of log-normal size. The first genes are the TFs.
[[nodiscard]] SimulatedNetwork draw_skewed_network(Index gene_count, Index tf_count,
                                                   Index edge_count, Random& random);

/// Appends `gene_count` genes, all regulated by the same `tf_count` randomly selected TFs.
void add_module(SimulatedNetwork& network, Index gene_count, Index tf_count, Random& random);

/// Redirects `fraction` of the edges into the last `module_gene_count` genes to other genes. Each
/// edge keeps its TF.
[[nodiscard]] SimulatedNetwork rewire_module(const SimulatedNetwork& truth, Index module_gene_count,
                                             double fraction, Random& random);

/// The distribution of a prior's false edges.
enum class PriorErrors {
  uniform,  ///< Over all pairs.
  rewired,  ///< Over the TFs that lost true edges, so that regulon size does not predict quality.
  operons,  ///< As `rewired`, but whole operons are dropped and added, as by a false motif hit.
  unseen,   ///< There are none; whole operons are dropped, so their genes have no prior edge.
};

/// A prior with `true_edge_count` edges of `truth` and `false_edge_count` others, or fewer if too
/// few pairs remain. A false edge has the weight of a random true edge of its TF. An operon is a
/// run of consecutive genes with the same regulators; with `operons` and `unseen` the counts are
/// approximate.
[[nodiscard]] SimulatedNetwork corrupt_network(const SimulatedNetwork& truth, Index true_edge_count,
                                               Index false_edge_count, PriorErrors errors,
                                               Random& random);

/// Log expression is `baseline + strengths * activities`, plus Gaussian noise.
struct ExpressionModel {
  SparseMatrix strengths;   ///< Genes x TFs.
  Matrix activities;        ///< TFs x samples.
  Vector baseline;          ///< One value per gene.
  double noise = 0;         ///< The standard deviation of the noise.
  Matrix group_means;       ///< TFs x groups: the expected activities.
  std::vector<int> groups;  ///< The group index of each sample.
};

/// The model of Wang et al. 2018: activities uniform in [-1, 1], no baseline and no groups.
[[nodiscard]] ExpressionModel draw_uniform_model(const SimulatedNetwork& network,
                                                 Index sample_count, double noise, Random& random);

/// Activities that share latent factors and differ between groups. A TF's own mRNA is weakly
/// coupled to its activity.
[[nodiscard]] ExpressionModel draw_realistic_model(const SimulatedNetwork& network,
                                                   Index sample_count, Index group_count,
                                                   double noise, Random& random);

/// Genes x samples.
[[nodiscard]] Matrix draw_expression(const ExpressionModel& model, const RunContext& run);

struct GeneCount {
  int gene = 0;
  int count = 0;
};

/// Receives the index of a cell and its nonzero counts.
using CellCallback = std::function<void(Index cell, const std::vector<GeneCount>& counts)>;

/// Draws Poisson counts for the cells [first_cell, first_cell + cell_count).
/// @param depth the mean number of molecules per cell
void draw_counts(const ExpressionModel& model, Index first_cell, Index cell_count, double depth,
                 std::uint64_t seed, const CellCallback& on_cell);

}  // namespace regwire
