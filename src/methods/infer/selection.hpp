#pragma once

#include "regwire/methods/infer.hpp"

namespace regwire::inference {

/// In descending order of score; ties by TF, then gene.
void sort_edges(std::vector<InferredEdge>& edges);

struct Selection {
  /// The longest prefix of the ranking that has an expected FDR of at most `fdr`, and no
  /// probability below one half.
  std::vector<InferredEdge> confident;
  std::vector<InferredEdge>
      selected;  ///< `confident`, unless `options` requests a number of pairs.
};

/// @param scores genes x TFs; equal to `log_odds` where those are nonnegative, and else negative
[[nodiscard]] Selection select_edges(const Matrix& scores, const Matrix& log_odds,
                                     const InferOptions& options, const RunContext& run);

[[nodiscard]] Index get_probability_bin(float probability);

[[nodiscard]] InferredNetwork::Histogram count_probabilities(const Matrix& log_odds);

}  // namespace regwire::inference
