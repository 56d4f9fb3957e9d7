#pragma once

#include <span>
#include <vector>

#include "regwire/methods/infer.hpp"

namespace regwire::inference {

/// The union of the priors, as noisy training labels. An edge's index is that of its stored entry
/// in `weights`.
struct Labels {
  SparseMatrix weights;  ///< Rows x TFs: each edge's weight in the features, with mean 1.
  Vector signs;          ///< Per edge: 1, -1 or 0.
  /// Edges x priors: the quantile of the edge's confidence, or 0 if that prior lacks the edge.
  Matrix ranks;

  [[nodiscard]] Index row_count() const { return weights.rows(); }
  [[nodiscard]] Index tf_count() const { return weights.cols(); }
  [[nodiscard]] Index edge_count() const { return weights.nonZeros(); }
  [[nodiscard]] int get_first_edge(Index row) const { return weights.outerIndexPtr()[row]; }
  [[nodiscard]] int get_tf(Index edge) const { return weights.innerIndexPtr()[edge]; }
  [[nodiscard]] std::span<const int> get_tfs(Index row) const {
    return {weights.innerIndexPtr() + get_first_edge(row),
            weights.innerIndexPtr() + get_first_edge(row + 1)};
  }
  /// The index of the edge, or -1.
  [[nodiscard]] int find_edge(Index row, int tf) const;
  [[nodiscard]] std::vector<int> count_targets() const;

  /// Whether a row without edges is a negative example for every TF, rather than unlabelled. It is
  /// when there are too few TFs for their targets to be each other's negative examples.
  [[nodiscard]] bool is_every_row_labelled() const;
  /// The rows whose pairs outside the prior are negative examples.
  [[nodiscard]] std::vector<int> find_labelled_rows() const;

  /// Sets `weights` to `values`, scaled to mean 1.
  void set_weights(const Vector& values);
};

/// Joins `priors`. Initially each prior has the same total weight, whatever its size.
/// @param gene_rows the row of each gene
/// @param tf_columns the column of each TF
[[nodiscard]] Labels join_priors(const std::vector<const PriorSource*>& priors,
                                 const std::vector<int>& gene_rows,
                                 const std::vector<int>& tf_columns);

/// Reduces each prior that is denser than `max_density` to its most confident edges.
[[nodiscard]] Labels sparsify_labels(Labels labels);

}  // namespace regwire::inference
