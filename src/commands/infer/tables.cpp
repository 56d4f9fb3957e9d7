#include "commands/infer/tables.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "commands/common/activity_tables.hpp"
#include "commands/common/regulator_columns.hpp"

namespace regwire {
namespace {

template <typename Range, typename Projection = std::identity>
std::vector<float> to_floats(const Range& items, Projection projection = {}) {
  std::vector<float> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(std::invoke(projection, item));
  return values;
}

std::vector<float> list_probabilities(const InferredNetwork& network,
                                      const std::vector<InferredEdge>& edges) {
  std::vector<float> probabilities = to_floats(edges, &InferredEdge::probability);
  if (network.verdict == PriorVerdict::not_independent) {
    std::ranges::fill(probabilities, std::numeric_limits<float>::quiet_NaN());
  }
  return probabilities;
}

Table make_evidence_table(const Dataset& data, const InferredNetwork& network) {
  const auto& [names, terms] = network.evidence;
  Table table = make_pair_table(data, to_pairs(std::span(network.edges).first(terms.rows())));
  for (Index column = 0; column < terms.cols(); ++column) {
    table.add(names[column], to_floats(Vector(terms.col(column))));
  }
  return table;
}

std::vector<GeneTfPair> list_prior_pairs(const Dataset& data) {
  std::vector<GeneTfPair> pairs;
  for (int gene = 0; gene < data.pattern.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(data.pattern, gene); edge; ++edge) {
      pairs.push_back({gene, edge.index()});
    }
  }
  return pairs;
}

}  // namespace

std::vector<GeneTfPair> to_pairs(std::span<const InferredEdge> edges) {
  std::vector<GeneTfPair> pairs;
  pairs.reserve(edges.size());
  for (const InferredEdge& edge : edges) pairs.push_back({edge.gene, edge.tf});
  return pairs;
}

void add_infer_tables(const Dataset& data, InferResult fit, Result& result) {
  const InferredNetwork& network = fit.network;
  add_activity_tables(data, std::move(fit.activities), result);
  std::vector<GeneTfPair> pairs = to_pairs(network.edges);

  Table& regulators = result.tables["regulators"] = make_regulator_table(data, pairs);
  regulators.add("prior_support", to_floats(network.tf_support));
  regulators.add("variance_explained", std::move(fit.variance_explained));
  regulators.add("sign_from", describe_sign_sources(data, list_prior_pairs(data)));
  regulators.add("confounded_with", fit.correlated_tfs);
  regulators.add("p_value", network.tf_p_values);
  regulators.add("adjusted_p_value", network.tf_adjusted_p_values);

  Table& removed = result.tables["removed"] = make_pair_table(data, to_pairs(network.removed));
  removed.add("score", to_floats(network.removed, &InferredEdge::score));
  removed.add("probability", list_probabilities(network, network.removed));

  result.tables["evidence"] = make_evidence_table(data, network);
  result.tables["edges"] =
      make_edge_table(data, {.pairs = std::move(pairs),
                             .weight = std::move(fit.weights.weight),
                             .score = to_floats(network.edges, &InferredEdge::score),
                             .stability = std::move(fit.weights.stability),
                             .probability = list_probabilities(network, network.edges)});
}

}  // namespace regwire
