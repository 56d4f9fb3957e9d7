#include "commands/perturb/predictions.hpp"

#include <ranges>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

// Evenly spaced subsets bound the time and memory for large single-cell data.
constexpr Index max_fitted_sample_count = 2000;
constexpr Index max_group_sample_count = 500;

constexpr Index default_hit_count = 10;
constexpr double max_predicted_value_count = 1e9;

std::vector<int> subsample_evenly(const std::vector<int>& samples, Index max_count) {
  return select_elements(samples, make_spaced_indices(std::ssize(samples), max_count));
}

Matrix select_expression(const LoadedRun& loaded, const std::vector<int>& samples) {
  return loaded.data().expression.get_block(make_index_range(std::ssize(loaded.data().genes)),
                                            samples);
}

Matrix select_activities(const LoadedRun& loaded, const std::vector<int>& samples) {
  return loaded.activities->values(Eigen::all, select_elements(loaded.activity_columns, samples));
}

void compute_cell_positions(const PerturbInputs& inputs, const Vector& gene_means,
                            Predictions& predictions, const RunContext& run) {
  const Index count = std::ssize(predictions.forecasts);
  Matrix directions(2 * count, gene_means.size());
  for (Index index = 0; index < count; ++index) {
    Random random(run.seed(), "shuffled forecast");
    const Vector direction = predictions.forecasts[index].changes.normalized();
    directions.row(index) = direction;
    directions.row(count + index) = shuffle_changes(direction, gene_means, random);
  }
  const Matrix all_positions = inputs.loaded.data().expression.project_samples(directions, run);
  const Matrix positions = all_positions(Eigen::all, inputs.perturbed_samples);
  predictions.positions = positions.topRows(count);
  predictions.shuffled_positions = positions.bottomRows(count);
}

}  // namespace

Predictions compute_predictions(const PerturbInputs& inputs, const EffectOptions& options,
                                const RunContext& run) {
  const LoadedRun& loaded = inputs.loaded;
  const Index gene_count = std::ssize(loaded.data().genes);
  if (static_cast<double>(gene_count * std::ssize(loaded.tfs())) > max_predicted_value_count) {
    throw InputError(fmt::format("the run has {} genes x {} TFs, and the limit is {:.0e} pairs",
                                 gene_count, loaded.tfs().size(), max_predicted_value_count));
  }
  const std::vector<int> fitted_samples = subsample_evenly(inputs.samples, max_fitted_sample_count);
  Matrix expression = select_expression(loaded, fitted_samples);
  const bool is_nonnegative =
      loaded.preprocessed.settings.transform != Transform::none || expression.minCoeff() >= 0;
  Predictions predictions{
      .model = fit_effect_model(std::move(expression), select_activities(loaded, fitted_samples),
                                inputs.probabilities, inputs.tf_rows, options, run),
      .perturbations = inputs.perturbations};

  const Matrix source =
      select_expression(loaded, subsample_evenly(inputs.perturbed_samples, max_group_sample_count));
  const InitialState state{select_activities(loaded, inputs.perturbed_samples),
                           source.rowwise().mean(), is_nonnegative, inputs.tf_roles};
  if (!inputs.destination_samples.empty()) {
    const Matrix destination = select_expression(
        loaded, subsample_evenly(inputs.destination_samples, max_group_sample_count));
    predictions.screen = screen_perturbations(predictions.model, state, source, destination, run);
  }
  if (predictions.perturbations.empty()) {
    for (const ScreenHit& hit : predictions.screen | std::views::take(default_hit_count)) {
      predictions.perturbations.push_back({{{hit.tf}, hit.kind}, loaded.tfs()[hit.tf]});
    }
  }

  const Index perturbation_count = std::ssize(predictions.perturbations);
  const bool has_shifts = loaded.data().data_type == DataType::single_cell &&
                          perturbation_count <= max_shifted_perturbation_count;
  predictions.forecasts.resize(perturbation_count);
  const auto predict_one = [&](Index index) {
    Forecast& forecast = predictions.forecasts[index];
    forecast = predict_perturbation(predictions.model, state, predictions.perturbations[index]);
    if (!has_shifts) forecast.shifts = Vector();
  };
  run.parallel_for(perturbation_count, predict_one, "Predicting changes");
  if (has_shifts) compute_cell_positions(inputs, state.gene_means, predictions, run);
  return predictions;
}

}  // namespace regwire
