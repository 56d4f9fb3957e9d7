#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_set>

#include "core/indices.hpp"
#include "regwire/methods/simulate.hpp"

namespace regwire {
namespace {

// The parameters of the realistic design, as documented in docs/methods/simulate.md.
constexpr double log_regulon_size_sd = 1;
constexpr Index min_regulon_size = 5;
constexpr double repressor_fraction = 0.3;
constexpr double opposite_sign_fraction = 0.15;
constexpr double strength_scale = 0.2;  // A strength is this times 1 + Gamma(2).

/// `count` distinct integers in [0, bound) and not in `excluded`, or all that exist; sorted.
std::vector<Index> draw_distinct(Index count, Index bound, std::vector<Index> excluded,
                                 Random& random) {
  std::ranges::sort(excluded);
  excluded.erase(std::unique(excluded.begin(), excluded.end()), excluded.end());
  const Index available_count = bound - std::ssize(excluded);
  // Floyd's algorithm takes exactly one draw per item.
  std::unordered_set<Index> selected;
  for (Index limit = available_count - std::min(count, available_count); limit < available_count;
       ++limit) {
    if (!selected.insert(random.draw_index(limit + 1)).second) selected.insert(limit);
  }
  std::vector<Index> values(selected.begin(), selected.end());
  std::ranges::sort(values);
  Index skipped_count = 0;
  for (Index& value : values) {
    while (skipped_count < std::ssize(excluded) &&
           excluded[skipped_count] <= value + skipped_count) {
      ++skipped_count;
    }
    value += skipped_count;
  }
  return values;
}

std::span<const SimulatedEdge> get_regulon(const SimulatedNetwork& network, int tf) {
  return std::ranges::equal_range(network.edges, tf, {}, &SimulatedEdge::tf);
}

/// The genes in [0, gene_bound) that cannot be false targets of `tf`: its targets and its own gene.
std::vector<Index> find_excluded_genes(const SimulatedNetwork& network, int tf, Index gene_bound) {
  std::vector<Index> genes;
  for (const SimulatedEdge& edge : get_regulon(network, tf)) genes.push_back(edge.gene);
  genes.push_back(network.tf_rows[tf]);
  std::erase_if(genes, [&](Index gene) { return gene < 0 || gene >= gene_bound; });
  return genes;
}

SimulatedEdge draw_false_edge(const SimulatedNetwork& truth, int tf, Index gene, Random& random) {
  const auto regulon = get_regulon(truth, tf);
  const float weight = regulon.empty() ? 1 : regulon[random.draw_index(std::ssize(regulon))].weight;
  return {tf, static_cast<int>(gene), weight};
}

void add_uniform_false_edges(SimulatedNetwork& prior, const SimulatedNetwork& truth, Index count,
                             Random& random) {
  const Index gene_count = truth.gene_count;
  std::vector<Index> excluded_pairs;
  for (int tf = 0; tf < truth.tf_count(); ++tf) {
    for (const Index gene : find_excluded_genes(truth, tf, gene_count)) {
      excluded_pairs.push_back(tf * gene_count + gene);
    }
  }
  for (const Index pair :
       draw_distinct(count, gene_count * truth.tf_count(), excluded_pairs, random)) {
    const auto tf = static_cast<int>(pair / gene_count);
    prior.edges.push_back(draw_false_edge(truth, tf, pair % gene_count, random));
  }
}

/// Adds `counts[tf]` false targets in [0, gene_bound) to each TF.
void add_false_edges_by_tf(SimulatedNetwork& prior, const SimulatedNetwork& truth,
                           const std::vector<Index>& counts, Index gene_bound, Random& random) {
  for (int tf = 0; tf < truth.tf_count(); ++tf) {
    for (const Index gene : draw_distinct(counts[tf], gene_bound,
                                          find_excluded_genes(truth, tf, gene_bound), random)) {
      prior.edges.push_back(draw_false_edge(truth, tf, gene, random));
    }
  }
}

/// The first gene of each operon, followed by the gene count.
std::vector<int> find_operon_offsets(const SimulatedNetwork& network) {
  std::vector<std::vector<int>> regulators(network.gene_count);
  for (const SimulatedEdge& edge : network.edges) regulators[edge.gene].push_back(edge.tf);
  std::vector<int> offsets;
  for (int gene = 0; gene < network.gene_count; ++gene) {
    if (gene == 0 || regulators[gene] != regulators[gene - 1]) offsets.push_back(gene);
  }
  offsets.push_back(static_cast<int>(network.gene_count));
  return offsets;
}

/// Corrupts the network of TFs and operons, and expands the result to genes.
/// @param true_fraction,false_fraction the prior's edge counts, relative to that of `truth`
SimulatedNetwork corrupt_operons(const SimulatedNetwork& truth, double true_fraction,
                                 double false_fraction, PriorErrors errors, Random& random) {
  const std::vector<int> offsets = find_operon_offsets(truth);
  SimulatedNetwork operons{std::ssize(offsets) - 1, std::vector<int>(truth.tf_count(), -1), {}};
  for (const SimulatedEdge& edge : truth.edges) {
    const auto offset = std::ranges::lower_bound(offsets, edge.gene);
    if (*offset != edge.gene) continue;
    operons.edges.push_back({edge.tf, static_cast<int>(offset - offsets.begin()), edge.weight});
  }
  if (errors == PriorErrors::unseen) {
    VectorD draws(operons.gene_count);
    for (double& draw : draws) draw = random.draw_uniform();
    std::erase_if(operons.edges,
                  [&](const SimulatedEdge& edge) { return draws[edge.gene] >= true_fraction; });
  } else {
    const auto edge_count = static_cast<double>(operons.edges.size());
    operons =
        corrupt_network(operons, std::lround(true_fraction * edge_count),
                        std::lround(false_fraction * edge_count), PriorErrors::rewired, random);
  }

  SimulatedNetwork prior{truth.gene_count, truth.tf_rows, {}};
  for (SimulatedEdge edge : operons.edges) {
    const int operon = edge.gene;
    for (edge.gene = offsets[operon]; edge.gene < offsets[operon + 1]; ++edge.gene) {
      if (edge.gene == truth.tf_rows[edge.tf]) continue;
      const auto match = std::lower_bound(truth.edges.begin(), truth.edges.end(), edge);
      const bool is_true = match != truth.edges.end() && !(edge < *match);
      prior.edges.push_back(is_true ? *match : edge);
    }
  }
  return prior;
}

}  // namespace

SimulatedNetwork draw_uniform_network(Index gene_count, Index tf_count, Index edge_count,
                                      Random& random) {
  const SimulatedNetwork empty{gene_count, std::vector<int>(tf_count, -1), {}};
  SimulatedNetwork network = empty;
  add_uniform_false_edges(network, empty, edge_count, random);
  return network;
}

SimulatedNetwork draw_skewed_network(Index gene_count, Index tf_count, Index edge_count,
                                     Random& random) {
  SimulatedNetwork network{gene_count, make_index_range(tf_count), {}};
  VectorD extra_sizes(tf_count);
  for (double& size : extra_sizes) size = std::exp(log_regulon_size_sd * random.draw_normal());
  const Index base_size = std::clamp<Index>(edge_count / tf_count, 1, min_regulon_size);
  extra_sizes *= static_cast<double>(std::max<Index>(0, edge_count - base_size * tf_count)) /
                 extra_sizes.sum();

  for (int tf = 0; tf < tf_count; ++tf) {
    const double mode = random.draw_uniform() < repressor_fraction ? -1 : 1;
    // The cap leaves half of the genes available as false targets in a prior.
    const Index size = std::min<Index>(base_size + std::lround(extra_sizes[tf]), gene_count / 2);
    for (const Index gene : draw_distinct(size, gene_count, {tf}, random)) {
      const double sign = random.draw_uniform() < opposite_sign_fraction ? -mode : mode;
      const double strength = strength_scale + strength_scale * random.draw_gamma(2);
      network.edges.push_back({tf, static_cast<int>(gene), static_cast<float>(sign * strength)});
    }
  }
  return network;
}

void add_module(SimulatedNetwork& network, Index gene_count, Index tf_count, Random& random) {
  for (const Index tf : draw_distinct(tf_count, network.tf_count(), {}, random)) {
    for (Index gene = network.gene_count; gene < network.gene_count + gene_count; ++gene) {
      network.edges.push_back({static_cast<int>(tf), static_cast<int>(gene)});
    }
  }
  network.gene_count += gene_count;
  std::sort(network.edges.begin(), network.edges.end());
}

SimulatedNetwork rewire_module(const SimulatedNetwork& truth, Index module_gene_count,
                               double fraction, Random& random) {
  const Index first_module_gene = truth.gene_count - module_gene_count;
  SimulatedNetwork prior{truth.gene_count, truth.tf_rows, {}};
  std::vector<SimulatedEdge> module_edges;
  for (const SimulatedEdge& edge : truth.edges) {
    (edge.gene < first_module_gene ? prior.edges : module_edges).push_back(edge);
  }
  random.shuffle(module_edges);
  const Index moved_count = std::lround(fraction * static_cast<double>(module_edges.size()));
  prior.edges.insert(prior.edges.end(), module_edges.begin() + moved_count, module_edges.end());
  std::vector<Index> counts(truth.tf_count());
  for (Index index = 0; index < moved_count; ++index) ++counts[module_edges[index].tf];
  add_false_edges_by_tf(prior, truth, counts, first_module_gene, random);
  std::sort(prior.edges.begin(), prior.edges.end());
  return prior;
}

SimulatedNetwork corrupt_network(const SimulatedNetwork& truth, Index true_edge_count,
                                 Index false_edge_count, PriorErrors errors, Random& random) {
  if (errors == PriorErrors::operons || errors == PriorErrors::unseen) {
    const auto edge_count = static_cast<double>(std::max<std::size_t>(1, truth.edges.size()));
    return corrupt_operons(truth, static_cast<double>(true_edge_count) / edge_count,
                           static_cast<double>(false_edge_count) / edge_count, errors, random);
  }
  std::vector<SimulatedEdge> shuffled = truth.edges;
  random.shuffle(shuffled);
  SimulatedNetwork prior{
      truth.gene_count, truth.tf_rows, {shuffled.begin(), shuffled.begin() + true_edge_count}};
  if (errors == PriorErrors::uniform || shuffled.empty()) {
    add_uniform_false_edges(prior, truth, false_edge_count, random);
  } else {
    std::vector<Index> counts(truth.tf_count());
    for (Index index = true_edge_count; index < true_edge_count + false_edge_count; ++index) {
      ++counts[shuffled[index % shuffled.size()].tf];
    }
    add_false_edges_by_tf(prior, truth, counts, truth.gene_count, random);
  }
  std::sort(prior.edges.begin(), prior.edges.end());
  return prior;
}

}  // namespace regwire
