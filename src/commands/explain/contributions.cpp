#include "commands/explain/contributions.hpp"

#include <map>
#include <mutex>

#include <fmt/format.h>

#include "commands/common/sample_blocks.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using TargetValues = std::map<int, double>;

TargetValues select_target_values(const std::vector<StoredEdge>& edges, int tf) {
  TargetValues values;
  for (const StoredEdge& edge : edges) {
    if (edge.tf == tf) values[edge.gene] = edge.value;
  }
  return values;
}

/// The expression times `sample_weights`. Blocks are summed in order, for any thread count.
VectorD sum_weighted_samples(const Dataset& data, const VectorD& sample_weights,
                             const RunContext& run) {
  std::map<Index, Vector> block_sums;
  std::mutex mutex;
  for_each_sample_block(data, run, [&](Index first, ConstMatrixRef block) {
    Vector sum = (block.cast<double>() * sample_weights.segment(first, block.cols())).cast<float>();
    const std::scoped_lock lock(mutex);
    block_sums[first] = std::move(sum);
  });
  VectorD total = VectorD::Zero(std::ssize(data.genes));
  for (const auto& [first, sum] : block_sums) total += sum.cast<double>();
  return total;
}

/// For a run without coefficients: its strengths, times the least-squares factor by which their
/// weighted sum of the targets predicts the activity.
TargetValues estimate_coefficients(const LoadedRun& loaded, int tf, const RunContext& run) {
  TargetValues strengths = select_target_values(loaded.edges, tf);
  VectorD weights = VectorD::Zero(std::ssize(loaded.data().genes));
  for (const auto& [gene, strength] : strengths) weights[gene] = strength;
  const VectorD sums =
      apply_activity_map(loaded.data(), {weights.sparseView(), {}, {}}, Baseline::mean, run)
          .transpose()
          .cast<double>();
  const double squared_norm = sums.squaredNorm();
  const double factor =
      squared_norm > 0 ? sums.dot(get_sample_activities(loaded, tf)) / squared_norm : 0;
  for (auto& [gene, strength] : strengths) strength *= factor;
  return strengths;
}

/// Sets each `value` for a screen, whose coefficients apply to damped responses and their sizes.
void compute_screen_values(std::vector<Contribution>& contributions, const LoadedRun& loaded,
                           int tf, const VectorD& sample_weights, const RunContext& run) {
  const Dataset& data = loaded.data();
  if (data.expression.is_streamed() || data.samples.size() != loaded.activities->columns.size()) {
    throw InputError(fmt::format(
        "the run is of a screen, so `expression` must have exactly its {} samples, but it has {}",
        loaded.activities->columns.size(), data.samples.size()));
  }
  TargetValues size_coefficients = select_target_values(loaded.model.size_coefficients, tf);
  const ScreenResponses responses = compute_screen_responses(
      data.expression.dense(), loaded.model.baseline, run, loaded.model.size_model);
  const VectorD signed_weights =
      sample_weights.cwiseProduct(get_sample_activities(loaded, tf).cwiseSign());
  for (Contribution& contribution : contributions) {
    const int gene = contribution.gene;
    const double response = responses.signed_response.row(gene).cast<double>().dot(sample_weights);
    const double size = responses.size.row(gene).cast<double>().dot(signed_weights);
    contribution.value = contribution.coefficient * response + size_coefficients[gene] * size;
  }
}

}  // namespace

VectorD get_sample_activities(const LoadedRun& loaded, int tf) {
  VectorD activities = VectorD::Zero(std::ssize(loaded.activity_columns));
  for (Index sample = 0; sample < activities.size(); ++sample) {
    const int column = loaded.activity_columns[sample];
    if (column >= 0) activities[sample] = loaded.activities->values(tf, column);
  }
  return activities;
}

VectorD make_run_indicator(const LoadedRun& loaded) {
  const std::vector<int>& columns = loaded.activity_columns;
  return (Eigen::ArrayXi::Map(columns.data(), std::ssize(columns)) >= 0).cast<double>();
}

std::vector<Contribution> compute_contributions(const LoadedRun& loaded, int tf,
                                                const VectorD& sample_weights,
                                                const RunContext& run) {
  const StoredActivityModel& model = loaded.model;
  const TargetValues coefficients = model.coefficients
                                        ? select_target_values(*model.coefficients, tf)
                                        : estimate_coefficients(loaded, tf, run);

  VectorD weights = sample_weights;
  if (model.baseline == Baseline::mean) {
    const VectorD indicator = make_run_indicator(loaded);
    weights -= indicator * (weights.sum() / indicator.sum());
  }
  const VectorD changes = sum_weighted_samples(loaded.data(), weights, run);
  VectorD scaled_changes =
      model.sample_scales.isOnes()
          ? changes
          : sum_weighted_samples(loaded.data(), weights.cwiseProduct(model.sample_scales), run);
  if (model.is_relative_to_sample) scaled_changes.array() -= scaled_changes.mean();

  std::vector<Contribution> contributions;
  for (const auto& [gene, coefficient] : coefficients) {
    contributions.push_back({gene, coefficient, changes[gene], coefficient * scaled_changes[gene]});
  }
  if (model.coefficients && model.is_screen) {
    compute_screen_values(contributions, loaded, tf, sample_weights, run);
  }
  return contributions;
}

}  // namespace regwire
