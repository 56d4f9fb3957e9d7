// Exact block updates: all activities at once, then each gene's edges by their gains.

#include <bit>
#include <span>

#include "core/simd.hpp"
#include "methods/netrex/objective.hpp"
#include "numeric/vector_kernels.hpp"

namespace regwire::netrex_detail {
namespace {

using Entry = SparseMatrix::InnerIterator;

constexpr int default_max_sweeps = 100;
constexpr double default_tolerance = 3e-3;
/// The budgets are reached in steps, so that activities adapt before most prior edges are pruned.
constexpr int ramp_sweep_count = 5;
/// New edges per gene and sweep in the price form. If a gene's missing TFs entered one at a time,
/// the first TF's activity would absorb the others' signal wherever many genes lack the same TFs.
constexpr int max_new_priced_edges = 10;
constexpr int refit_pass_count = 3;
constexpr int projection_pass_count = 5;

/// For samples whose unconstrained solution violates the bound, runs projected coordinate descent
/// from `previous`.
Matrix update_activities(const Objective& objective, const StrengthState& strengths,
                         const Matrix& previous) {
  Matrix activities = objective.solve_unbounded_activities(strengths);
  const float bound = objective.activity_bound;
  if (activities.cwiseAbs().maxCoeff() <= bound) return activities;

  Matrix system = strengths.gram.cast<float>();
  system.diagonal().array() += static_cast<float>(2 * objective.options.activity_ridge);
  const Index tf_count = system.rows();
  objective.run.parallel_for(activities.cols(), [&](Index sample) {
    Vector column = activities.col(sample);
    if (column.cwiseAbs().maxCoeff() <= bound) return;
    if (previous.size() > 0) column = previous.col(sample);
    column = column.cwiseMax(-bound).cwiseMin(bound);
    Vector negative_gradient = strengths.projected.col(sample) - system * column;
    for (Index step = 0; step < projection_pass_count * tf_count; ++step) {
      const Index tf = step % tf_count;
      const float curvature = std::max(system(tf, tf), min_curvature);
      const float updated =
          std::clamp(column[tf] + negative_gradient[tf] / curvature, -bound, bound);
      if (updated != column[tf])
        add_scaled(negative_gradient.data(), column[tf] - updated, system.row(tf).data(), tf_count);
      column[tf] = updated;
    }
    activities.col(sample) = column;
  });
  return activities;
}

/// Returns the TF with the maximum single-edge gain, or -1, among those where
/// `is_eligible` is 1 rather than 0.
REGWIRE_VECTORISED int find_best_eligible_tf(const float* negative_gradient, const float* curvature,
                                             float degree, const float* is_eligible, float* gains,
                                             int tf_count) {
  // Gains are not negative, so their bits order as they do, and an integer maximum vectorises.
  int max_gain_bits = 0;
  for (int tf = 0; tf < tf_count; ++tf) {
    gains[tf] =
        is_eligible[tf] * negative_gradient[tf] * negative_gradient[tf] / (curvature[tf] + degree);
    max_gain_bits = std::max(max_gain_bits, std::bit_cast<int>(gains[tf]));
  }
  int best = tf_count;
  for (int tf = 0; tf < tf_count; ++tf) {
    best = std::min(best, std::bit_cast<int>(gains[tf]) == max_gain_bits ? tf : tf_count);
  }
  return max_gain_bits > 0 ? best : -1;
}

class StrengthStep {
 public:
  StrengthStep(const Objective& objective, const SparseMatrix& strengths,
               const ActivityState& activities)
      : objective_(objective),
        strengths_(strengths),
        activities_(activities),
        curvature_((activities.gram.diagonal().array() +
                    static_cast<float>(2 * objective.options.strength_ridge))
                       .max(min_curvature)) {}

  /// Returns the active edges, the prior's edges and up to `max_new_edge_count` others per gene.
  /// The gain of an inactive edge is multiplied by `gain_damping`.
  [[nodiscard]] std::vector<Candidate> propose_candidates(int max_new_edge_count,
                                                          float gain_damping) const {
    return objective_.collect_candidates(
        strengths_, activities_, [&](const GeneGradient& row, auto& candidates) {
          const auto first = std::ssize(candidates);
          propose_existing_edges(row, gain_damping, candidates);
          if (max_new_edge_count == 0) return;
          const auto existing_end = std::ssize(candidates);
          propose_new_edges(row, first, max_new_edge_count, gain_damping, candidates);
          for (auto new_edge = candidates.begin() + existing_end; new_edge != candidates.end();
               ++new_edge) {
            const auto insertion_point = std::ranges::upper_bound(
                candidates.begin() + first, new_edge, new_edge->tf, {}, &Candidate::tf);
            std::rotate(insertion_point, new_edge, new_edge + 1);
          }
        });
  }

  /// Coordinate descent on each gene's chosen edges, from their current strengths.
  [[nodiscard]] StrengthState refit_strengths(std::vector<Candidate> edges) const {
    constexpr Index genes_per_block = 1024;
    objective_.run.parallel_blocks(
        strengths_.rows(), genes_per_block, [&](Index first, Index size) {
          auto begin = std::ranges::lower_bound(edges, first, {}, &Candidate::gene) - edges.begin();
          while (begin < std::ssize(edges) && edges[begin].gene < first + size) {
            auto end = begin;
            while (end < std::ssize(edges) && edges[end].gene == edges[begin].gene) ++end;
            refit_gene(std::span(edges).subspan(begin, end - begin));
            begin = end;
          }
        });
    return objective_.compute_moments(objective_.build_strengths(edges));
  }

 private:
  /// Twice the exact curvature, which majorises the graph term under simultaneous updates of all
  /// genes. With the exact value, two strongly linked genes would oscillate.
  [[nodiscard]] float get_graph_curvature(int gene) const { return 2 * objective_.degrees[gene]; }

  [[nodiscard]] EdgeStep optimise_edge(int gene, int tf, bool in_prior,
                                       float linear_coefficient) const {
    return optimise_strength(linear_coefficient, curvature_[tf] + get_graph_curvature(gene),
                             objective_.prices.get_l1_price(in_prior), objective_.strength_bound);
  }

  void propose_existing_edges(const GeneGradient& row, float gain_damping,
                              std::vector<Candidate>& candidates) const {
    Entry edge(strengths_, row.gene);
    Entry prior_edge(objective_.prior, row.gene);
    while (edge || prior_edge) {
      const bool is_active = edge && (!prior_edge || edge.index() <= prior_edge.index());
      const int tf = is_active ? edge.index() : prior_edge.index();
      const bool in_prior = prior_edge && prior_edge.index() == tf;
      const float strength = is_active ? edge.value() : 0;
      const float linear_coefficient =
          row.negative_gradient[tf] +
          strength * (activities_.gram(tf, tf) + get_graph_curvature(row.gene));
      const float gain = optimise_edge(row.gene, tf, in_prior, linear_coefficient).gain *
                         (is_active ? 1 : gain_damping);
      const float cross = row.cross[tf] + objective_.degrees[row.gene] * strength;
      candidates.push_back({row.gene, tf, strength, gain, in_prior, cross});
      if (is_active) ++edge;
      if (in_prior) ++prior_edge;
    }
  }

  /// Forward selection: each gain is conditional on the edges already proposed, so that correlated
  /// TFs do not all enter.
  void propose_new_edges(const GeneGradient& row, Index first, int count, float gain_damping,
                         std::vector<Candidate>& candidates) const {
    const int tf_count = static_cast<int>(curvature_.size());
    thread_local std::vector<float> is_eligible;
    thread_local std::vector<float> gains;
    is_eligible.assign(tf_count, 1);
    gains.resize(tf_count);
    for (const Candidate& existing : std::span(candidates).subspan(first))
      is_eligible[existing.tf] = 0;
    for (int added = 0; added < count; ++added) {
      const int tf = find_best_eligible_tf(row.negative_gradient, curvature_.data(),
                                           get_graph_curvature(row.gene), is_eligible.data(),
                                           gains.data(), tf_count);
      if (tf < 0) return;
      const EdgeStep best = optimise_edge(row.gene, tf, false, row.negative_gradient[tf]);
      if (best.gain <= objective_.prices.get_l0_price(false)) return;
      candidates.push_back({row.gene, tf, 0, best.gain * gain_damping, false, row.cross[tf]});
      is_eligible[tf] = 0;
      if (added + 1 < count)
        add_scaled(row.negative_gradient, -best.strength, activities_.gram.row(tf).data(),
                   tf_count);
    }
  }

  void refit_gene(std::span<Candidate> edges) const {
    for (int pass = 0; pass < (edges.size() == 1 ? 1 : refit_pass_count); ++pass) {
      for (Candidate& edge : edges) {
        const float* gram = activities_.gram.row(edge.tf).data();
        edge.strength = 0;
        float linear_coefficient = edge.cross;
        for (const Candidate& other : edges) linear_coefficient -= other.strength * gram[other.tf];
        edge.strength =
            optimise_edge(edge.gene, edge.tf, edge.in_prior, linear_coefficient).strength;
      }
    }
  }

  const Objective& objective_;
  const SparseMatrix& strengths_;
  const ActivityState& activities_;
  Vector curvature_;
};

/// The sparsity that sweep `sweep` must satisfy, interpolated from the full prior to the budgets.
Sparsity interpolate_sparsity(const Objective& objective, int sweep, int ramp_length) {
  const Index prior_edge_count = objective.prior.nonZeros();
  const auto* budgets = std::get_if<EdgeBudgets>(&objective.sparsity);
  if (sweep >= ramp_length) return objective.sparsity;
  if (budgets == nullptr) return sweep == 0 ? EdgeBudgets{prior_edge_count, 0} : objective.sparsity;
  return EdgeBudgets{prior_edge_count - (prior_edge_count - budgets->keep) * sweep / ramp_length,
                     budgets->add * sweep / ramp_length};
}

/// Twice the number of new candidates per gene that fills the budget within the ramp.
int count_new_edges_per_gene(const Objective& objective, const Sparsity& sparsity,
                             int ramp_length) {
  const auto* budgets = std::get_if<EdgeBudgets>(&sparsity);
  if (budgets == nullptr) return max_new_priced_edges;
  if (budgets->add == 0) return 0;
  const Index per_sweep = std::get<EdgeBudgets>(objective.sparsity).add / std::max(ramp_length, 1);
  return static_cast<int>(
      std::min(1 + 2 * per_sweep / objective.prior.rows(), objective.prior.cols()));
}

}  // namespace

NetrexFit solve_by_blocks(const Objective& objective) {
  const int max_sweeps = objective.options.max_iterations.value_or(default_max_sweeps);
  const double tolerance = objective.options.tolerance.value_or(default_tolerance);
  const bool has_budgets = std::holds_alternative<EdgeBudgets>(objective.sparsity);
  const int ramp_length = std::min(has_budgets ? ramp_sweep_count : 1, max_sweeps - 1);

  NetrexFit fit;
  StrengthState strengths = objective.compute_moments(objective.prior);
  ActivityState activities = objective.compute_moments(update_activities(objective, strengths, {}));
  float gain_damping = 1;
  for (int sweep = 0; sweep < max_sweeps && !fit.converged; ++sweep) {
    const Sparsity sparsity = interpolate_sparsity(objective, sweep, ramp_length);
    const StrengthStep step(objective, strengths.values, activities);
    std::vector<Candidate> candidates = step.propose_candidates(
        count_new_edges_per_gene(objective, sparsity, ramp_length), gain_damping);
    StrengthState next = step.refit_strengths(select_edges(candidates, sparsity));

    // Gains are exact for one edge at a time, so many changes at once can overshoot.
    const double previous_value = objective.evaluate(strengths, activities);
    const bool has_overshot =
        sweep > ramp_length && objective.evaluate(next, activities) > previous_value;
    if (has_overshot) {
      gain_damping /= 2;
      std::erase_if(candidates, [](const Candidate& pair) { return pair.strength == 0; });
      next = step.refit_strengths(std::move(candidates));
    }
    if (!has_overshot || objective.evaluate(next, activities) <= previous_value)
      strengths = std::move(next);
    activities =
        objective.compute_moments(update_activities(objective, strengths, activities.values));

    if (sweep < ramp_length) continue;
    const double value = objective.evaluate(strengths, activities);
    fit.converged =
        sweep > ramp_length && fit.objective.back() - value <= tolerance * std::abs(value);
    fit.objective.push_back(value);
  }
  fit.strengths.swap(strengths.values);
  fit.activities = std::move(activities.values);
  return fit;
}

}  // namespace regwire::netrex_detail
