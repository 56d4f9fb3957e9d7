#include "evaluation/regulon_scores.hpp"

#include <algorithm>

#include "core/indices.hpp"

namespace regwire {
namespace {

std::vector<Index> count_regulon_sizes(const SparseMatrix& network) {
  std::vector<Index> sizes(network.cols());
  for (Index edge = 0; edge < network.nonZeros(); ++edge) ++sizes[network.innerIndexPtr()[edge]];
  return sizes;
}

}  // namespace

/// Sums two weights over the first `capacity` items of a ranking.
class RegulonScorer::TopTargets {
 public:
  struct Sums {
    double count = 0;
    double matched = 0;
    double mismatched = 0;
  };

  explicit TopTargets(double capacity) : capacity_(capacity) {}

  [[nodiscard]] bool is_full() const { return total_.count >= capacity_; }

  void add_item(double rank_key, double matched, double mismatched) {
    if (rank_key != current_key_) close_tie();
    current_key_ = rank_key;
    tie_ = {tie_.count + 1, tie_.matched + matched, tie_.mismatched + mismatched};
  }

  [[nodiscard]] Sums finish_sums() {
    close_tie();
    return total_;
  }

 private:
  void close_tie() {
    const double count = std::min(tie_.count, capacity_ - total_.count);
    if (count > 0) {
      total_.count += count;
      total_.matched += tie_.matched * count / tie_.count;
      total_.mismatched += tie_.mismatched * count / tie_.count;
    }
    tie_ = {};
  }

  double capacity_;
  double current_key_ = 0;
  Sums tie_;
  Sums total_;
};

RegulonScorer::RegulonScorer(const GoldStandard& gold, const Network* prior, Index targets_per_tf)
    : gold_(gold),
      targets_per_tf_(static_cast<double>(targets_per_tf)),
      hit_weights_(VectorD::Zero(gold.edges.cols())),
      gene_weights_(VectorD::Zero(gold.edges.rows())) {
  const std::vector<Index> gold_sizes = count_regulon_sizes(gold.edges);
  std::vector<Index> prior_sizes(gold_sizes.size(), min_evaluated_prior_edges);
  if (prior != nullptr) prior_sizes = count_regulon_sizes(build_edge_matrix(*prior, gold.universe));
  for (int tf = 0; tf < gold.edges.cols(); ++tf) {
    if (gold_sizes[tf] < min_evaluated_gold_edges || prior_sizes[tf] < min_evaluated_prior_edges) {
      continue;
    }
    tfs_.push_back(tf);
    hit_weights_[tf] = static_cast<double>(gold.edges.rows()) / static_cast<double>(gold_sizes[tf]);
  }
  for (int gene = 0; gene < gold.edges.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(gold.edges, gene); edge; ++edge) {
      gene_weights_[gene] += hit_weights_[edge.index()];
    }
  }
}

void RegulonScorer::add_target(TopTargets& targets, GeneTfPair pair, double rank_key) const {
  if (targets.is_full()) return;
  const double matched = has_edge(gold_.edges, pair) ? hit_weights_[pair.tf] : 0;
  targets.add_item(rank_key, matched, gene_weights_[pair.gene] - matched);
}

RegulonLifts RegulonScorer::compute_lifts(std::vector<TopTargets> targets) const {
  const auto other_tf_count = static_cast<double>(tfs_.size() - 1);
  RegulonLifts result;
  for (const int tf : tfs_) {
    const TopTargets::Sums sums = targets[tf].finish_sums();
    const double missing_count = targets_per_tf_ - sums.count;
    result.lifts.push_back((sums.matched + missing_count) / targets_per_tf_);
    result.mismatched_lifts.push_back((sums.mismatched / other_tf_count + missing_count) /
                                      targets_per_tf_);
  }
  return result;
}

RegulonLifts RegulonScorer::score_network(const Ranking& ranking) const {
  std::vector<TopTargets> targets(gold_.edges.cols(), TopTargets(targets_per_tf_));
  const UniverseIndexMap index_map(ranking, gold_.universe);
  for (std::size_t index = 0; index < ranking.edges.size(); ++index) {
    if (const auto pair = index_map.find_pair(ranking.edges[index])) {
      add_target(targets[pair->tf], *pair, ranking.get_rank_key(index));
    }
  }
  return compute_lifts(std::move(targets));
}

RegulonLifts RegulonScorer::score_degree_baseline(const Network& prior) const {
  const Universe& universe = gold_.universe;
  const SparseMatrix prior_edges = build_edge_matrix(prior, universe);
  // Degrees also count the prior's TFs that the gold standard lacks.
  const SparseMatrix all_edges = build_edge_matrix(prior, Universe(prior.sources, universe.genes));
  const auto get_degree = [&](int gene) {
    return static_cast<double>(all_edges.row(gene).nonZeros());
  };
  std::vector<int> genes = make_index_range(std::ssize(universe.genes));
  std::ranges::sort(genes, std::greater{}, get_degree);

  std::vector<TopTargets> targets(gold_.edges.cols(), TopTargets(targets_per_tf_));
  const auto prior_bonus = static_cast<double>(all_edges.cols() + 1);
  for (const int gene : genes) {
    for (SparseMatrix::InnerIterator edge(prior_edges, gene); edge; ++edge) {
      add_target(targets[edge.index()], {gene, edge.index()}, prior_bonus + get_degree(gene));
    }
  }
  for (const int tf : tfs_) {
    for (const int gene : genes) {
      if (targets[tf].is_full()) break;
      if (gene == universe.tf_rows[tf] || has_edge(prior_edges, {gene, tf})) continue;
      add_target(targets[tf], {gene, tf}, get_degree(gene));
    }
  }
  return compute_lifts(std::move(targets));
}

}  // namespace regwire
