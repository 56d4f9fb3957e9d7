#include "commands/common/default_activities.hpp"

#include "commands/common/activity_inputs.hpp"
#include "core/indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

ActivityScores estimate_default_activities(const Dataset& data, const TrainingSamples& training,
                                           const SparseMatrix& network, AdaptiveOptions options,
                                           std::optional<Baseline> baseline,
                                           const RunContext& run) {
  const bool is_streamed = data.expression.is_streamed();
  if (is_streamed && options.is_screen == true) {
    throw UsageError(
        "`screen` yes requires at most 2,000 bulk samples; sum single cells with `pseudobulk`");
  }
  if (!options.is_screen && (is_streamed || data.data_type != DataType::fold_change)) {
    options.is_screen = false;
  }
  if (!baseline) baseline = choose_baseline(data);
  AdaptiveFit fit = fit_adaptive_activities(training.expression(), network.cast<double>(),
                                            *baseline, options, run);

  std::vector<int> tfs = make_index_range(std::ssize(data.tfs));
  const VectorD flips = find_role_flips(data, fit.map.weights, tfs);
  fit.map.flip_signs(flips);
  return {.tfs = std::move(tfs),
          .values = fit.is_screen
                        ? (flips.asDiagonal() * fit.screen_activities).cast<float>().eval()
                        : apply_activity_map(data, fit.map, *baseline, run),
          .baseline = *baseline,
          .map = std::move(fit.map),
          .prior_weights = get_prior_weights(data),
          .screen = ScreenDecision{.is_screen = fit.is_screen,
                                   .is_automatic = !options.is_screen.has_value(),
                                   .kurtosis = fit.kurtosis},
          .gene_scales = std::move(fit.gene_scales),
          .size_weights = fit.size_weights};
}

ActivityScores estimate_default_activities(const Dataset& data, const SparseMatrix& network,
                                           const RunContext& run) {
  return estimate_default_activities(data, TrainingSamples(data), network, {}, {}, run);
}

}  // namespace regwire
