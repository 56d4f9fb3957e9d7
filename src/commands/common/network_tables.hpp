#pragma once

#include <vector>

#include "regwire/preprocess/dataset.hpp"

namespace regwire {

/// The columns of an edge table, best edge first. A method leaves empty those that it lacks.
struct RankedEdges {
  std::vector<GeneTfPair> pairs;
  std::vector<float> weight;
  std::vector<float> score;
  std::vector<float> stability;
  std::vector<float> probability;
};

/// The columns `source` and `target`.
[[nodiscard]] Table make_pair_table(const Dataset& data, const std::vector<GeneTfPair>& pairs);

/// `edges.tsv`. It adds `rank`, `status` if the data have a prior, and `prior_sign` if a prior has
/// signs.
[[nodiscard]] Table make_edge_table(const Dataset& data, RankedEdges edges);

/// The first columns of `regulators.tsv`: `tf`, `prior_targets`, `kept` and `added`.
[[nodiscard]] Table make_regulator_table(const Dataset& data,
                                         const std::vector<GeneTfPair>& network);

}  // namespace regwire
