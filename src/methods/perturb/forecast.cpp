#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"
#include "regwire/methods/perturb.hpp"

namespace regwire {
namespace {

void append_in_postorder(const SparseMatrix& cascade, int tf, std::vector<bool>& is_visited,
                         std::vector<int>& order) {
  for (SparseMatrix::InnerIterator link(cascade, tf); link; ++link) {
    if (is_visited[link.index()]) continue;
    is_visited[link.index()] = true;
    append_in_postorder(cascade, link.index(), is_visited, order);
  }
  order.push_back(tf);
}

struct TotalEffect {
  Vector changes;            ///< For each gene, per unit of the source TF's activity.
  std::vector<int> visited;  ///< The source TF, then the TFs downstream of it.
};

/// Sums the effects over all paths from `source` that avoid `fixed_tfs`, which include `source`.
/// Reverse postorder is a topological order, and omits the links that would close a feedback loop.
TotalEffect propagate_effect(const EffectModel& model, int source,
                             const std::vector<int>& fixed_tfs) {
  std::vector<bool> is_visited(model.effects.rows());
  for (const int tf : fixed_tfs) is_visited[tf] = true;
  TotalEffect total{Vector::Zero(model.effects.cols()), {}};
  append_in_postorder(model.cascade, source, is_visited, total.visited);
  std::ranges::reverse(total.visited);
  Vector activity_changes = Vector::Unit(model.effects.rows(), source);
  for (const int tf : total.visited) {
    const float change = activity_changes[tf];
    total.changes += change * model.effects.row(tf).transpose();
    for (SparseMatrix::InnerIterator link(model.cascade, tf); link; ++link) {
      activity_changes[link.index()] += change * link.value();
    }
  }
  return total;
}

/// The change of the TF's activity in each sample. A sample beyond the target level does not move.
Vector compute_activity_changes(const EffectModel& model, const InitialState& state, int tf,
                                PerturbationKind kind) {
  const bool is_inverted = !state.tf_roles.empty() && state.tf_roles[tf] == -model.net_signs[tf];
  const auto activities = state.activities.row(tf).transpose().array();
  if ((kind == PerturbationKind::knockout) != is_inverted) {
    return (model.activity_ranges[tf].low - activities).min(0.0F);
  }
  return (model.activity_ranges[tf].high - activities).max(0.0F);
}

/// The maximum of 1 - |d - dose * f|^2 / |d|^2 over doses in [0, 1], for a difference d and a
/// forecast f. `progress` is f.d / |d|^2.
double compute_distance_reduction(double cosine, double progress) {
  if (cosine <= 0) return 0;
  const double squared_length = progress * progress / (cosine * cosine);
  return progress < squared_length ? cosine * cosine : 2 * progress - squared_length;
}

double compute_welch_p_value(const VectorD& left, const VectorD& right) {
  if (left.size() < 2 || right.size() < 2) return NAN;
  const auto compute_mean_variance = [](const VectorD& values) {
    return (values.array() - values.mean()).square().mean() /
           static_cast<double>(values.size() - 1);
  };
  const double left_variance = compute_mean_variance(left);
  const double right_variance = compute_mean_variance(right);
  const double variance = left_variance + right_variance;
  if (variance == 0) return left.mean() == right.mean() ? 1 : 0;
  const double degrees_of_freedom =
      variance * variance /
      (left_variance * left_variance / static_cast<double>(left.size() - 1) +
       right_variance * right_variance / static_cast<double>(right.size() - 1));
  return compute_t_two_sided_tail((left.mean() - right.mean()) / std::sqrt(variance),
                                  degrees_of_freedom);
}

}  // namespace

Forecast predict_perturbation(const EffectModel& model, const InitialState& state,
                              const Perturbation& perturbation) {
  const Index perturbed_count = std::ssize(perturbation.tfs);
  Matrix total_effects(perturbed_count, model.effects.cols());
  Matrix activity_changes(perturbed_count, state.activities.cols());
  Forecast forecast{.changes = Vector::Zero(model.effects.cols()), .confidence = 1};
  for (Index index = 0; index < perturbed_count; ++index) {
    const int tf = perturbation.tfs[index];
    const TotalEffect total = propagate_effect(model, tf, perturbation.tfs);
    total_effects.row(index) = total.changes;
    activity_changes.row(index) = compute_activity_changes(model, state, tf, perturbation.kind);
    forecast.changes += activity_changes.row(index).mean() * total.changes;
    forecast.confidence = std::min<double>(forecast.confidence, model.confidences[tf]);
    for (const int relay : total.visited | std::views::drop(1)) {
      if (!std::ranges::contains(forecast.relay_tfs, relay)) forecast.relay_tfs.push_back(relay);
    }
  }
  for (const int tf : perturbation.tfs) {
    const int gene = model.tf_rows[tf];
    if (gene < 0) continue;
    forecast.changes[gene] =
        perturbation.kind == PerturbationKind::knockout
            ? std::min(model.mrna_ranges[tf].low - state.gene_means[gene], 0.0F)
            : std::max(model.mrna_ranges[tf].high - state.gene_means[gene], 0.0F);
  }
  if (state.is_nonnegative) {
    forecast.changes = forecast.changes.cwiseMax(-state.gene_means.cwiseMax(0.0F));
  }
  forecast.changes.array() += 0.0F;  // Turns -0 into 0.
  forecast.shifts = activity_changes.transpose() * (total_effects * forecast.changes.normalized());
  return forecast;
}

Vector shuffle_changes(const Vector& changes, const Vector& gene_means, Random& random) {
  constexpr Index bin_size = 50;
  std::vector<int> genes = make_index_range(changes.size());
  std::ranges::stable_sort(genes, {}, [&](int gene) { return gene_means[gene]; });
  Vector shuffled(changes.size());
  for (Index first = 0; first < changes.size(); first += bin_size) {
    const std::vector<int> order =
        random.draw_permutation(std::min(bin_size, changes.size() - first));
    for (Index index = 0; index < std::ssize(order); ++index) {
      shuffled[genes[first + index]] = changes[genes[first + order[index]]];
    }
  }
  return shuffled;
}

std::vector<ScreenHit> screen_perturbations(const EffectModel& model, const InitialState& state,
                                            ConstMatrixRef source, ConstMatrixRef destination,
                                            const RunContext& run) {
  const Vector difference = destination.rowwise().mean() - source.rowwise().mean();
  const float distance = difference.norm();
  const Vector direction = difference.normalized();
  std::vector<ScreenHit> hits(model.effects.rows());
  Matrix changes(model.effects.rows(), model.effects.cols());
  const auto screen_tf = [&](Index index) {
    const auto tf = static_cast<int>(index);
    for (const auto kind : {PerturbationKind::knockout, PerturbationKind::overexpression}) {
      const Vector change = predict_perturbation(model, state, {{tf}, kind}).changes;
      const double cosine = change.normalized().dot(direction);
      if (kind != PerturbationKind::knockout && cosine <= hits[tf].cosine) continue;
      const double progress = distance > 0 ? change.dot(direction) / distance : 0;
      hits[tf] = {tf, kind, compute_distance_reduction(cosine, progress), cosine, progress, NAN};
      changes.row(tf) = change;
    }
  };
  run.parallel_for(std::ssize(hits), screen_tf, "Screening TFs");

  // A strong response separates the groups along the forecast of any gene set, even a random one.
  std::vector<int> tested_tfs = make_index_range(std::ssize(hits));
  std::erase_if(tested_tfs,
                [&](int tf) { return model.confidences[tf] < low_forecast_confidence; });
  const auto test_block = [&](Index first, Index size) {
    const std::vector<int> tfs(tested_tfs.begin() + first, tested_tfs.begin() + first + size);
    const Matrix block = changes(tfs, Eigen::all);
    const MatrixD source_positions = multiply(block, source, run).cast<double>();
    const MatrixD destination_positions = multiply(block, destination, run).cast<double>();
    for (Index index = 0; index < size; ++index) {
      hits[tfs[index]].p_value =
          compute_welch_p_value(source_positions.row(index), destination_positions.row(index));
    }
  };
  constexpr Index block_size = 128;
  run.parallel_blocks(std::ssize(tested_tfs), block_size, test_block);
  std::ranges::stable_sort(hits, std::greater{}, &ScreenHit::score);
  return hits;
}

}  // namespace regwire
