#include "methods/infer/selection.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>

#include "methods/infer/log_odds.hpp"

namespace regwire::inference {
namespace {

bool is_ranked_before(const InferredEdge& left, const InferredEdge& right) {
  return std::tuple(-left.score, left.tf, left.gene) <
         std::tuple(-right.score, right.tf, right.gene);
}

void keep_best_edges(std::vector<InferredEdge>& edges, Index count) {
  if (std::ssize(edges) <= count) return;
  std::ranges::nth_element(edges, edges.begin() + count - 1, is_ranked_before);
  edges.resize(count);
}

/// The best `count` pairs of the TFs [first_tf, first_tf + tf_count), unordered. Only a buffer of
/// twice that size is held.
std::vector<InferredEdge> find_best_pairs(const Matrix& scores, const Matrix& log_odds,
                                          int first_tf, int tf_count, Index count) {
  std::vector<InferredEdge> best;
  float threshold = std::numeric_limits<float>::lowest();
  for (int gene = 0; gene < scores.rows(); ++gene) {
    for (int tf = first_tf; tf < first_tf + tf_count; ++tf) {
      if (scores(gene, tf) < threshold) continue;
      best.push_back({gene, tf, log_odds(gene, tf), scores(gene, tf)});
      if (std::ssize(best) <= 2 * count) continue;
      keep_best_edges(best, count);
      threshold = best.back().score;
    }
  }
  keep_best_edges(best, count);
  return best;
}

std::vector<InferredEdge> find_confident_edges(const Matrix& log_odds, double fdr) {
  std::vector<InferredEdge> edges;
  for (int gene = 0; gene < log_odds.rows(); ++gene) {
    for (int tf = 0; tf < log_odds.cols(); ++tf) {
      if (const float value = log_odds(gene, tf); value >= 0)
        edges.push_back({gene, tf, value, value});
    }
  }
  sort_edges(edges);
  Index count = 0;
  double expected_false_count = 0;
  for (const InferredEdge& edge : edges) {
    expected_false_count += to_probability<double>(-edge.log_odds);
    if (expected_false_count > fdr * (count + 1)) break;
    ++count;
  }
  edges.resize(count);
  return edges;
}

}  // namespace

Index get_probability_bin(float probability) {
  constexpr Index count = std::tuple_size_v<InferredNetwork::Histogram>;
  return std::min<Index>(probability * count, count - 1);
}

InferredNetwork::Histogram count_probabilities(const Matrix& log_odds) {
  constexpr float first_bin_log_odds = -3;  // Almost all pairs are below it, and need no exp.
  InferredNetwork::Histogram histogram{};
  Index first_bin_count = 0;
  for (const float value : std::span(log_odds.data(), log_odds.size())) {
    if (value < first_bin_log_odds) {
      ++first_bin_count;
    } else {
      ++histogram[get_probability_bin(to_probability(value))];
    }
  }
  histogram.front() += first_bin_count;
  return histogram;
}

void sort_edges(std::vector<InferredEdge>& edges) { std::ranges::sort(edges, is_ranked_before); }

Selection select_edges(const Matrix& scores, const Matrix& log_odds, const InferOptions& options,
                       const RunContext& run) {
  Selection selection{.confident = find_confident_edges(log_odds, options.fdr)};
  std::vector<InferredEdge>& selected = selection.selected;
  if (options.targets_per_tf) {
    std::vector<std::vector<InferredEdge>> regulons(scores.cols());
    run.parallel_for(scores.cols(), [&](Index tf) {
      regulons[tf] = find_best_pairs(scores, log_odds, tf, 1, *options.targets_per_tf);
    });
    for (const auto& regulon : regulons)
      selected.insert(selected.end(), regulon.begin(), regulon.end());
    if (options.max_edges) keep_best_edges(selected, *options.max_edges);
  } else if (options.max_edges) {
    selected = find_best_pairs(scores, log_odds, 0, scores.cols(), *options.max_edges);
  } else {
    selected = selection.confident;
  }
  sort_edges(selected);
  return selection;
}

}  // namespace regwire::inference
