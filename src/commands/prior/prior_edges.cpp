#include "commands/prior/prior_edges.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace regwire {
namespace {

void sort_best_first(std::vector<PriorEdge>& edges) {
  std::ranges::sort(edges, {}, [](const PriorEdge& edge) {
    return std::tuple(-edge.score, edge.tf, edge.gene, edge.motif);
  });
}

/// Appends a TF with its best `target_count` distinct genes among `candidates`.
void add_regulon(const std::string& tf, std::vector<PriorEdge> candidates, int target_count,
                 Index gene_count, PriorEdges& prior) {
  sort_best_first(candidates);
  std::vector<bool> is_target(gene_count);
  for (PriorEdge& edge : candidates) {
    if (is_target[edge.gene] || target_count-- <= 0) continue;
    is_target[edge.gene] = true;
    edge.tf = static_cast<int>(prior.tfs.size());
    prior.edges.push_back(edge);
  }
  prior.tfs.push_back(tf);
}

}  // namespace

PriorEdges compute_motif_edges(const std::vector<MotifRecord>& motifs,
                               const std::vector<Names>& motif_tfs, const SearchSpace& space,
                               int target_count, const RunContext& run) {
  std::vector<Motif> matrices;
  std::map<std::string, std::vector<int>> tf_motifs;
  for (int motif = 0; motif < std::ssize(motifs); ++motif) {
    matrices.push_back({motifs[motif].frequencies, motifs[motif].site_count});
    for (const std::string& tf : motif_tfs[motif]) tf_motifs[tf].push_back(motif);
  }
  const auto targets =
      rank_motif_targets(matrices, space.sequence, space.weights, target_count, run);
  PriorEdges prior;
  for (const auto& [tf, indices] : tf_motifs) {
    std::vector<PriorEdge> candidates;
    for (const int motif : indices) {
      for (const MotifTarget& target : targets[motif])
        candidates.push_back({0, target.gene, target.score, motif, target.segment, target.site});
    }
    add_regulon(tf, std::move(candidates), target_count, space.weights.rows(), prior);
  }
  sort_best_first(prior.edges);
  return prior;
}

PriorEdges compute_chip_edges(const std::vector<Peak>& peaks,
                              const std::vector<int>& peak_chromosomes,
                              const Chromosomes& chromosomes, const GeneNames& genes,
                              int target_count) {
  // One promoter peak has weight 0.3 or more. Distal peaks must add up to a third of that.
  constexpr float min_score = 0.1F;
  std::map<std::string, std::vector<std::size_t>> tf_peaks;
  for (std::size_t peak = 0; peak < peaks.size(); ++peak) {
    if (peak_chromosomes[peak] < 0) continue;
    for (const std::string& tf : genes.resolve_tfs(peaks[peak].name)) tf_peaks[tf].push_back(peak);
  }
  PriorEdges prior;
  for (const auto& [tf, indices] : tf_peaks) {
    std::vector<WeightedRange> links;
    for (const std::size_t peak : indices) {
      chromosomes.windows[peak_chromosomes[peak]].link_peak(peaks[peak].interval.start,
                                                            peaks[peak].interval.end, links);
    }
    std::map<int, double> scores;
    for (const WeightedRange& link : links) scores[link.gene] += link.weight;
    std::vector<PriorEdge> candidates;
    for (const auto& [gene, score] : scores) {
      if (score >= min_score) candidates.push_back({0, gene, static_cast<float>(score)});
    }
    add_regulon(tf, std::move(candidates), target_count, std::ssize(genes.names()), prior);
  }
  sort_best_first(prior.edges);
  return prior;
}

}  // namespace regwire
