#include "evaluation/gold_standard.hpp"

#include <algorithm>
#include <cstdint>

namespace regwire {
namespace {

/// The number of edges of `network` (genes x TFs) that satisfy `predicate`.
template <typename Predicate>
Index count_edges_if(const SparseMatrix& network, const Predicate& predicate) {
  Index count = 0;
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
      count += predicate(GeneTfPair{gene, edge.index()}) ? 1 : 0;
    }
  }
  return count;
}

/// `has_edge` for many random queries. A 64-bit Bloom filter per gene avoids most binary searches,
/// whose branches are unpredictable. `network` must outlive it.
class EdgeLookup {
 public:
  explicit EdgeLookup(const SparseMatrix& network) : network_(network), filters_(network.rows()) {
    for (int gene = 0; gene < network.rows(); ++gene) {
      for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
        filters_[gene] |= get_mask(edge.index());
      }
    }
  }

  [[nodiscard]] bool contains(GeneTfPair pair) const {
    return (filters_[pair.gene] & get_mask(pair.tf)) != 0 && has_edge(network_, pair);
  }

 private:
  static std::uint64_t get_mask(unsigned tf) { return std::uint64_t{1} << (tf % 64); }

  const SparseMatrix& network_;
  std::vector<std::uint64_t> filters_;
};

/// Accumulates `ranking` over the `pair_count` pairs of the universe that satisfy `is_included`.
template <typename Predicate>
RankingAccumulator accumulate_subset(const GoldStandard& gold, const Ranking& ranking,
                                     Index pair_count, const Predicate& is_included) {
  RankingAccumulator accumulator(pair_count, count_edges_if(gold.edges, is_included));
  const UniverseIndexMap index_map(ranking, gold.universe);
  const EdgeLookup true_edges(gold.edges);
  for (std::size_t index = 0; index < ranking.edges.size(); ++index) {
    const auto pair = index_map.find_pair(ranking.edges[index]);
    if (pair && is_included(*pair)) {
      accumulator.add_item(ranking.get_rank_key(index), true_edges.contains(*pair));
    }
  }
  return accumulator;
}

RankingScores score_novel_pairs(const GoldStandard& gold, const Ranking& ranking,
                                const SparseMatrix& prior) {
  const EdgeLookup prior_edges(prior);
  const auto is_novel = [&](GeneTfPair pair) { return !prior_edges.contains(pair); };
  const Index pair_count = gold.universe.count_pairs() - prior.nonZeros();
  return accumulate_subset(gold, ranking, pair_count, is_novel).compute_scores();
}

RankingScores score_unseen_genes(const GoldStandard& gold, const Ranking& ranking,
                                 const SparseMatrix& prior) {
  const int* row_offsets = prior.outerIndexPtr();
  const auto is_unseen = [&](int gene) {
    return gene >= 0 && row_offsets[gene] == row_offsets[gene + 1];
  };
  Index pair_count = -std::ranges::count_if(gold.universe.tf_rows, is_unseen);
  for (int gene = 0; gene < prior.rows(); ++gene) pair_count += is_unseen(gene) ? prior.cols() : 0;
  const auto has_unseen_gene = [&](GeneTfPair pair) { return is_unseen(pair.gene); };
  return accumulate_subset(gold, ranking, pair_count, has_unseen_gene).compute_scores();
}

}  // namespace

RankingAccumulator accumulate_ranking(const GoldStandard& gold, const Ranking& ranking) {
  return accumulate_subset(gold, ranking, gold.universe.count_pairs(),
                           [](GeneTfPair) { return true; });
}

PriorComparison compare_with_prior(const GoldStandard& gold, const Ranking& ranking,
                                   const Ranking& prior) {
  const SparseMatrix prior_edges = build_edge_matrix(prior, gold.universe);
  RankingAccumulator unranked(gold.universe.count_pairs(), gold.edges.nonZeros());
  for (int gene = 0; gene < prior_edges.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(prior_edges, gene); edge; ++edge) {
      unranked.add_item(0, has_edge(gold.edges, {gene, edge.index()}));
    }
  }
  PriorComparison comparison{.prior_scores = unranked.compute_scores(),
                             .prior_curve = unranked.compute_curve(),
                             .novel_scores = score_novel_pairs(gold, ranking, prior_edges),
                             .unseen_scores = score_unseen_genes(gold, ranking, prior_edges)};
  if (prior.rank_by == RankBy::score)
    comparison.ranked_prior_aupr = score_ranking(gold, prior).aupr;
  return comparison;
}

SignAgreement count_sign_agreement(const GoldStandard& gold, const Network& network) {
  const UniverseIndexMap index_map(network, gold.universe);
  SignAgreement counts;
  for (const Edge& edge : network.edges) {
    const auto pair = index_map.find_pair(edge);
    const float sign_product = pair ? gold.edges.coeff(pair->gene, pair->tf) * edge.sign : 0;
    counts.signed_count += sign_product != 0 ? 1 : 0;
    counts.agreement_count += sign_product > 0 ? 1 : 0;
  }
  return counts;
}

WithheldRecovery find_withheld_edges(const GoldStandard& gold, const Network& network,
                                     const Network& withheld) {
  const SparseMatrix withheld_edges = build_edge_matrix(withheld, gold.universe);
  WithheldRecovery recovery;
  recovery.withheld_count =
      count_edges_if(withheld_edges, [&](GeneTfPair pair) { return !has_edge(gold.edges, pair); });
  const UniverseIndexMap index_map(network, gold.universe);
  for (const Edge& edge : network.edges) {
    const auto pair = index_map.find_pair(edge);
    if (!pair || has_edge(gold.edges, *pair)) continue;
    if (has_edge(withheld_edges, *pair)) {
      recovery.recovered.push_back(*pair);
    } else {
      ++recovery.false_count;
    }
  }
  return recovery;
}

}  // namespace regwire
