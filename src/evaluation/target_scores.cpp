#include "evaluation/target_scores.hpp"

#include <algorithm>

#include "evaluation/name_indices.hpp"

namespace regwire {

std::vector<RankedTarget> find_ranked_targets(const Ranking& ranking, const std::string& tf,
                                              const Names& genes) {
  struct GeneState {
    Index regulator_count = 0;
    Index count_before_tie = 0;
    double rank_key = 0;
  };
  const int source = find_name_indices({tf}, ranking.sources).front();
  const std::vector<int> gene_of_target = find_name_indices(ranking.targets, genes);
  std::vector<GeneState> states(ranking.targets.size());
  std::vector<RankedTarget> targets;
  for (std::size_t index = 0; index < ranking.edges.size(); ++index) {
    const Edge& edge = ranking.edges[index];
    GeneState& state = states[edge.target];
    if (const double key = ranking.get_rank_key(index); key != state.rank_key) {
      state.count_before_tie = state.regulator_count;
      state.rank_key = key;
    }
    ++state.regulator_count;
    if (edge.source == source && gene_of_target[edge.target] >= 0) {
      targets.push_back({gene_of_target[edge.target], state.rank_key, state.count_before_tie});
    }
  }
  return targets;
}

OverlapCounts count_target_overlap(const std::vector<RankedTarget>& targets,
                                   const std::vector<bool>& is_reference, double top_k) {
  OverlapCounts counts{std::ssize(is_reference), std::ranges::count(is_reference, true)};
  for (const RankedTarget& target : targets) {
    if (static_cast<double>(target.better_regulator_count) >= top_k) continue;
    ++counts.selected_count;
    counts.overlap_count += is_reference[target.gene] ? 1 : 0;
  }
  return counts;
}

RankingAccumulator accumulate_targets(const std::vector<RankedTarget>& targets,
                                      const std::vector<bool>& is_reference) {
  RankingAccumulator accumulator(std::ssize(is_reference), std::ranges::count(is_reference, true));
  for (const RankedTarget& target : targets) {
    accumulator.add_item(target.rank_key, is_reference[target.gene]);
  }
  return accumulator;
}

}  // namespace regwire
