#include "commands/common/network_tables.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace regwire {

Table make_pair_table(const Dataset& data, const std::vector<GeneTfPair>& pairs) {
  TextColumn sources{data.tfs, {}};
  TextColumn targets{data.genes, {}};
  for (const GeneTfPair pair : pairs) {
    sources.codes.push_back(pair.tf);
    targets.codes.push_back(pair.gene);
  }
  Table table;
  table.add("source", std::move(sources)).add("target", std::move(targets));
  return table;
}

Table make_edge_table(const Dataset& data, RankedEdges edges) {
  Table table = make_pair_table(data, edges.pairs);
  // Without edges all sizes are equal, so every column is added.
  const auto add_if_filled = [&](const char* name, std::vector<float>& values) {
    if (values.size() == edges.pairs.size()) table.add(name, std::move(values));
  };
  add_if_filled("weight", edges.weight);
  add_if_filled("score", edges.score);
  std::vector<std::int64_t> ranks(edges.pairs.size());
  std::ranges::iota(ranks, 1);
  table.add("rank", std::move(ranks));
  add_if_filled("stability", edges.stability);
  if (!data.priors.empty()) {
    TextColumn status{{"added", "kept"}, {}};
    for (const GeneTfPair pair : edges.pairs)
      status.codes.push_back(has_edge(data.pattern, pair) ? 1 : 0);
    table.add("status", std::move(status));
  }
  add_if_filled("probability", edges.probability);
  if (std::ranges::any_of(data.priors, &Prior::has_signs)) {
    std::vector<std::int64_t> signs;
    for (const GeneTfPair pair : edges.pairs)
      signs.push_back(std::lround(data.signs.coeff(pair.gene, pair.tf)));
    table.add("prior_sign", std::move(signs));
  }
  return table;
}

Table make_regulator_table(const Dataset& data, const std::vector<GeneTfPair>& network) {
  std::vector<std::int64_t> prior_counts(data.tfs.size());
  std::vector<std::int64_t> kept(data.tfs.size());
  std::vector<std::int64_t> added(data.tfs.size());
  for (Index entry = 0; entry < data.pattern.nonZeros(); ++entry)
    ++prior_counts[data.pattern.innerIndexPtr()[entry]];
  for (const GeneTfPair pair : network) {
    ++(!data.priors.empty() && has_edge(data.pattern, pair) ? kept : added)[pair.tf];
  }
  Table table;
  table.add("tf", data.tfs).add("prior_targets", std::move(prior_counts));
  table.add("kept", std::move(kept)).add("added", std::move(added));
  return table;
}

}  // namespace regwire
