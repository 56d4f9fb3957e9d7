#include <span>

#include "commands/common/default_activities.hpp"
#include "commands/common/regulator_columns.hpp"
#include "commands/infer/tables.hpp"
#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

/// Sets the members of `fit` that relate the activities to the expression. The bootstrap needs real
/// samples, so streamed expression is subsampled instead of reduced.
void fit_activity_statistics(const Dataset& data, InferResult& fit, const RunContext& run) {
  constexpr Index max_streamed_sample_count = 1000;
  const bool is_streamed = data.expression.is_streamed();
  const Index sample_count = std::ssize(data.samples);
  const std::vector<int> samples =
      make_spaced_indices(sample_count, is_streamed ? max_streamed_sample_count : sample_count);
  Matrix expression =
      is_streamed ? data.expression.get_block(make_index_range(std::ssize(data.genes)), samples)
                  : data.expression.dense();
  standardise_rows(expression);
  Matrix activities = fit.activities.values(Eigen::indexing::all, samples);
  standardise_rows(activities);

  const InferredNetwork& network = fit.network;
  const auto confident = std::span(network.edges).first(network.evidence.terms.rows());
  fit.weights = fit_edge_weights(expression, activities, network.edges, std::ssize(confident), run);
  fit.variance_explained = compute_variance_explained(expression, activities, to_pairs(confident));
  fit.correlated_tfs = list_correlated_tfs(data.tfs, std::move(activities), run);
}

}  // namespace

InferResult fit_infer(const Dataset& data, const InferOptions& options, const RunContext& run,
                      const std::vector<int>& dependent_priors) {
  std::vector<PriorSource> priors;
  priors.reserve(data.priors.size());
  for (const Prior& prior : data.priors) priors.push_back({prior.confidences, prior.signs});
  for (const int prior : dependent_priors) priors.at(prior).is_independent = false;
  InferResult fit;
  {
    const ReducedExpression reduced = reduce_expression(data, run);
    fit.reduction = reduced.reduction;
    fit.network = infer_network(*reduced.values, priors, data.tf_rows, options, run);
  }
  fit.activities = estimate_default_activities(data, fit.network.weighted_network, run);
  fit_activity_statistics(data, fit, run);
  return fit;
}

}  // namespace regwire
