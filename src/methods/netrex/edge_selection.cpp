#include "methods/netrex/edge_selection.hpp"

#include <limits>

namespace regwire {

EdgeBudgets EdgeBudgets::from_shares(Index prior_edge_count, double keep_fraction,
                                     double total_ratio) {
  const auto scale_count = [&](double factor) {
    return static_cast<Index>(std::nearbyint(factor * static_cast<double>(prior_edge_count)));
  };
  return {scale_count(keep_fraction),
          std::max<Index>(0, scale_count(total_ratio) - scale_count(keep_fraction))};
}

namespace netrex_detail {
namespace {

/// Admits every gain above `gain`, and the first `tie_count` that equal it.
struct Cutoff {
  float gain = 0;
  Index tie_count = 0;

  bool try_admit(float value) { return value > gain || (value == gain && tie_count-- > 0); }
};

Cutoff find_budget_cutoff(const std::vector<Candidate>& candidates, bool in_prior, Index budget) {
  if (budget == 0) return {std::numeric_limits<float>::infinity(), 0};
  std::vector<float> gains;
  for (const Candidate& candidate : candidates) {
    if (candidate.in_prior == in_prior && candidate.gain > 0) gains.push_back(candidate.gain);
  }
  if (std::ssize(gains) <= budget) return {};
  const auto last = gains.begin() + budget - 1;
  std::nth_element(gains.begin(), last, gains.end(), std::greater<>());
  return {*last, std::count(gains.begin(), last + 1, *last)};
}

}  // namespace

Prices::Prices(const Sparsity& sparsity) {
  if (const auto* prices = std::get_if<EdgePrices>(&sparsity)) {
    prior_price_ = static_cast<float>(prices->edge - prices->change);
    new_price_ = static_cast<float>(prices->edge + prices->change);
    is_l1_ = prices->penalty == Penalty::l1;
  }
}

std::vector<Candidate> select_edges(const std::vector<Candidate>& candidates,
                                    const Sparsity& sparsity) {
  const Prices prices(sparsity);
  Cutoff prior_cutoff{prices.get_l0_price(true)};
  Cutoff new_cutoff{prices.get_l0_price(false)};
  if (const auto* budgets = std::get_if<EdgeBudgets>(&sparsity)) {
    prior_cutoff = find_budget_cutoff(candidates, true, budgets->keep);
    new_cutoff = find_budget_cutoff(candidates, false, budgets->add);
  }
  std::vector<Candidate> selected;
  for (const Candidate& candidate : candidates) {
    if ((candidate.in_prior ? prior_cutoff : new_cutoff).try_admit(candidate.gain))
      selected.push_back(candidate);
  }
  return selected;
}

SparseMatrix to_strength_matrix(const std::vector<Candidate>& edges, Index gene_count,
                                Index tf_count) {
  SparseMatrix strengths(gene_count, tf_count);
  strengths.reserve(std::ssize(edges));
  auto edge = edges.begin();
  for (Index gene = 0; gene < gene_count; ++gene) {
    strengths.startVec(gene);
    for (; edge != edges.end() && edge->gene == gene; ++edge) {
      if (edge->strength != 0) strengths.insertBack(gene, edge->tf) = edge->strength;
    }
  }
  strengths.finalize();
  return strengths;
}

}  // namespace netrex_detail
}  // namespace regwire
