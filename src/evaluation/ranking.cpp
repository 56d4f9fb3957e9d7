#include "evaluation/ranking.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

namespace regwire {
namespace {

/// Whether the edges with equal `endpoint` are contiguous, in groups too large to be coincidence.
bool is_grouped_by(const Network& network, int Edge::* endpoint, std::size_t name_count) {
  constexpr std::size_t min_repeat_count = 10;
  std::vector<bool> is_visited(name_count);
  std::size_t group_count = 0;
  int current = -1;
  for (const Edge& edge : network.edges) {
    if (edge.*endpoint == current) continue;
    current = edge.*endpoint;
    if (is_visited[current]) return false;
    is_visited[current] = true;
    ++group_count;
  }
  return group_count > 1 && network.edges.size() >= group_count + min_repeat_count;
}

/// A stable radix sort, descending. A comparison sort would dominate the time on a long list.
void sort_by_confidence(std::vector<Edge>& edges) {
  constexpr unsigned digit_bits = 11;
  std::vector<Edge> sorted(edges.size());
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto get_digit = [shift](const Edge& edge) {
      // As unsigned integers, negative floats already sort last and in descending order.
      const auto bits = std::bit_cast<std::uint32_t>(edge.confidence + 0.0F);
      const std::uint32_t key = edge.confidence < 0 ? bits : bits ^ 0x7FFF'FFFFU;
      return (key >> shift) % (1U << digit_bits);
    };
    std::vector<std::size_t> offsets(1U << digit_bits);
    for (const Edge& edge : edges) ++offsets[get_digit(edge)];
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), std::size_t{0});
    for (const Edge& edge : edges) sorted[offsets[get_digit(edge)]++] = edge;
    edges.swap(sorted);
  }
}

}  // namespace

RankBy detect_rank_by(const Network& network) {
  if (network.has_values) return network.has_confidences ? RankBy::score : RankBy::none;
  const bool is_grouped = is_grouped_by(network, &Edge::source, network.sources.size()) ||
                          is_grouped_by(network, &Edge::target, network.targets.size());
  return is_grouped ? RankBy::none : RankBy::rows;
}

Ranking rank_network(Network network, RankBy rank_by) {
  if (rank_by == RankBy::score &&
      !std::ranges::is_sorted(network.edges, std::greater{}, &Edge::confidence)) {
    sort_by_confidence(network.edges);
  }
  return {std::move(network), rank_by};
}

Ranking rank_prior(Network prior) {
  const RankBy rank_by = prior.has_confidences ? RankBy::score : RankBy::none;
  return rank_network(std::move(prior), rank_by);
}

}  // namespace regwire
