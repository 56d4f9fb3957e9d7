#include "methods/netrex/ranking.hpp"

#include <limits>
#include <numeric>

#include "numeric/vector_kernels.hpp"

namespace regwire::netrex_detail {
namespace {

using Entry = SparseMatrix::InnerIterator;

float compute_confidence(float residual_with_edge, float residual_without_edge) {
  if (residual_without_edge > 0) return 1 - residual_with_edge / residual_without_edge;
  return residual_with_edge > 0 ? -std::numeric_limits<float>::infinity() : 0;
}

void sort_by_merged_rank(std::vector<ConsensusEdge>& edges) {
  std::ranges::stable_sort(edges, {}, &ConsensusEdge::merged_rank);
}

}  // namespace

Matrix compute_edge_confidences(ConstMatrixRef expression, const NetrexFit& fit,
                                ConstMatrixRef sample_weights, const RunContext& run) {
  constexpr Index genes_per_block = 256;
  const Index sample_count = expression.cols();
  Matrix confidences(fit.strengths.nonZeros(), sample_weights.rows());
  run.parallel_blocks(expression.rows(), genes_per_block, [&](Index first, Index size) {
    Eigen::RowVectorXf residual(sample_count);
    Eigen::RowVectorXf squares(sample_count);
    Vector residual_sums(sample_weights.rows());
    for (Index gene = first; gene < first + size; ++gene) {
      residual = expression.row(gene);
      for (Entry edge(fit.strengths, gene); edge; ++edge) {
        add_scaled(residual.data(), -edge.value(), fit.activities.row(edge.index()).data(),
                   sample_count);
      }
      squares = residual.cwiseAbs2();
      for (Index draw = 0; draw < residual_sums.size(); ++draw)
        residual_sums[draw] = squares.dot(sample_weights.row(draw));
      Index index = fit.strengths.outerIndexPtr()[gene];
      for (Entry edge(fit.strengths, gene); edge; ++edge, ++index) {
        squares = (residual + edge.value() * fit.activities.row(edge.index())).cwiseAbs2();
        for (Index draw = 0; draw < residual_sums.size(); ++draw) {
          confidences(index, draw) =
              compute_confidence(residual_sums[draw], squares.dot(sample_weights.row(draw)));
        }
      }
    }
  });
  return confidences;
}

std::vector<ConsensusEdge> rank_edges(const SparseMatrix& strengths, const Matrix& confidences) {
  std::vector<ConsensusEdge> edges;
  for (int gene = 0; gene < strengths.rows(); ++gene) {
    for (Entry edge(strengths, gene); edge; ++edge) edges.push_back({gene, edge.index(), 0, 1});
  }
  std::vector<std::pair<float, int>> order(edges.size());
  for (Index draw = 0; draw < confidences.cols(); ++draw) {
    for (int index = 0; index < std::ssize(edges); ++index)
      order[index] = {-confidences(index, draw), index};
    std::ranges::sort(order);
    for (int rank = 0; rank < std::ssize(edges); ++rank) {
      edges[order[rank].second].merged_rank +=
          static_cast<float>(rank + 1) / static_cast<float>(confidences.cols());
    }
  }
  sort_by_merged_rank(edges);
  return edges;
}

std::vector<ConsensusEdge> merge_rankings(const std::vector<std::vector<ConsensusEdge>>& lists) {
  struct RankEntry {
    int tf;
    int list;
    int rank;
  };
  // Bucketing by gene leaves only short sorts.
  std::vector<std::vector<RankEntry>> by_gene;
  for (int list = 0; list < std::ssize(lists); ++list) {
    int rank = 0;
    for (const ConsensusEdge& edge : lists[list]) {
      if (edge.gene >= std::ssize(by_gene)) by_gene.resize(edge.gene + 1);
      by_gene[edge.gene].push_back({edge.tf, list, ++rank});
    }
  }
  Index distinct_edge_count = 0;
  for (auto& entries : by_gene) {
    std::ranges::sort(entries, {},
                      [](const RankEntry& entry) { return std::pair(entry.tf, entry.list); });
    for (std::size_t index = 0; index < entries.size(); ++index) {
      if (index == 0 || entries[index].tf != entries[index - 1].tf) ++distinct_edge_count;
    }
  }
  std::vector<double> mean_unused_ranks;
  for (const auto& list : lists)
    mean_unused_ranks.push_back(static_cast<double>(std::ssize(list) + 1 + distinct_edge_count) /
                                2);
  const double unused_rank_sum =
      std::accumulate(mean_unused_ranks.begin(), mean_unused_ranks.end(), 0.0);

  std::vector<ConsensusEdge> merged;
  for (int gene = 0; gene < std::ssize(by_gene); ++gene) {
    for (auto entry = by_gene[gene].begin(); entry != by_gene[gene].end();) {
      const int tf = entry->tf;
      double rank_sum = unused_rank_sum;
      double stability = 0;
      int list_count = 0;
      for (; entry != by_gene[gene].end() && entry->tf == tf; ++entry, ++list_count) {
        rank_sum += entry->rank - mean_unused_ranks[entry->list];
        stability += lists[entry->list][entry->rank - 1].stability;
      }
      merged.push_back({gene, tf, static_cast<float>(rank_sum / list_count),
                        static_cast<float>(stability / static_cast<double>(lists.size()))});
    }
  }
  sort_by_merged_rank(merged);
  return merged;
}

}  // namespace regwire::netrex_detail
