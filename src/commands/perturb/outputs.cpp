#include "commands/perturb/outputs.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

constexpr Index summary_item_count = 5;

bool has_known_direction(const PerturbInputs& inputs, const std::vector<int>& tfs) {
  return std::ranges::all_of(tfs, [&](int tf) { return inputs.has_known_direction[tf]; });
}

std::string describe_direction(const PerturbInputs& inputs, const std::vector<int>& tfs) {
  return has_known_direction(inputs, tfs) ? "known" : "unknown";
}

LabelledMatrix make_change_matrix(const Names& genes, const Predictions& predictions) {
  Matrix changes(std::ssize(predictions.forecasts), std::ssize(genes));
  Names names;
  for (Index index = 0; index < changes.rows(); ++index) {
    changes.row(index) = predictions.forecasts[index].changes;
    names.push_back(predictions.perturbations[index].name);
  }
  return {"gene", genes, std::move(names), changes.transpose()};
}

Table make_forecast_table(const PerturbInputs& inputs, const Predictions& predictions) {
  const Names& tfs = inputs.loaded.tfs();
  const Vector regulon_sizes =
      inputs.probabilities.transpose() * Vector::Ones(inputs.probabilities.rows());
  Names names;
  Names members;
  Names kinds;
  Names directions;
  Names relays;
  std::vector<float> confidences;
  std::vector<float> target_counts;
  std::vector<float> norms;
  for (const auto& [perturbation, forecast] :
       std::views::zip(predictions.perturbations, predictions.forecasts)) {
    names.push_back(perturbation.name);
    members.push_back(fmt::to_string(fmt::join(select_elements(tfs, perturbation.tfs), "+")));
    kinds.push_back(perturbation_kind_names.get_name(perturbation.kind));
    directions.push_back(describe_direction(inputs, perturbation.tfs));
    relays.push_back(fmt::to_string(fmt::join(select_elements(tfs, forecast.relay_tfs), ",")));
    confidences.push_back(static_cast<float>(forecast.confidence));
    target_counts.push_back(regulon_sizes(perturbation.tfs).sum());
    norms.push_back(forecast.changes.norm());
  }
  Table table;
  table.add("perturbation", names).add("tfs", members).add("kind", kinds);
  table.add("confidence", std::move(confidences)).add("direction", directions);
  table.add("expected_targets", std::move(target_counts)).add("change_norm", std::move(norms));
  table.add("propagated_through", relays);
  return table;
}

Table make_screen_table(const PerturbInputs& inputs, const Predictions& predictions) {
  std::vector<std::int64_t> ranks;
  TextColumn tfs{inputs.loaded.tfs(), {}};
  Names kinds;
  Names directions;
  std::vector<float> scores;
  std::vector<float> cosines;
  std::vector<float> progress;
  std::vector<float> confidences;
  std::vector<double> p_values;
  for (const ScreenHit& hit : predictions.screen) {
    ranks.push_back(std::ssize(ranks) + 1);
    tfs.codes.push_back(hit.tf);
    kinds.push_back(perturbation_kind_names.get_name(hit.kind));
    directions.push_back(describe_direction(inputs, {hit.tf}));
    scores.push_back(static_cast<float>(hit.score));
    cosines.push_back(static_cast<float>(hit.cosine));
    progress.push_back(static_cast<float>(hit.progress));
    confidences.push_back(predictions.model.confidences[hit.tf]);
    p_values.push_back(hit.p_value);
  }
  Table table;
  table.add("rank", std::move(ranks)).add("tf", std::move(tfs)).add("kind", kinds);
  table.add("score", std::move(scores))
      .add("cosine", std::move(cosines))
      .add("progress", std::move(progress));
  table.add("p_value", p_values).add("adjusted_p_value", adjust_p_values(p_values));
  table.add("confidence", std::move(confidences)).add("direction", directions);
  return table;
}

Table make_shift_table(const PerturbInputs& inputs, const Predictions& predictions) {
  TextColumn perturbations;
  TextColumn samples{inputs.loaded.data().samples, {}};
  std::vector<float> shifts;
  for (int index = 0; index < std::ssize(predictions.forecasts); ++index) {
    perturbations.levels.push_back(predictions.perturbations[index].name);
    perturbations.codes.insert(perturbations.codes.end(), inputs.perturbed_samples.size(), index);
    samples.codes.append_range(inputs.perturbed_samples);
    const Vector& values = predictions.forecasts[index].shifts;
    shifts.insert(shifts.end(), values.begin(), values.end());
  }
  const auto flatten_rows = [](const Matrix& values) {
    return std::vector<float>(values.data(), values.data() + values.size());
  };
  Table table;
  table.add("perturbation", std::move(perturbations)).add("sample", std::move(samples));
  table.add("position", flatten_rows(predictions.positions)).add("shift", shifts);
  // Shuffling permutes the genes of a forecast, which preserves the length of every shift.
  table.add("shuffled_position", flatten_rows(predictions.shuffled_positions));
  table.add("shuffled_shift", std::move(shifts));
  return table;
}

std::string summarise_screen(const PerturbInputs& inputs, const Predictions& predictions) {
  Names hits;
  for (const ScreenHit& hit : predictions.screen | std::views::take(summary_item_count)) {
    hits.push_back(fmt::format("{} {} (score {:.2f}, confidence {:.2f})",
                               inputs.loaded.tfs()[hit.tf],
                               perturbation_kind_names.get_name(hit.kind), hit.score,
                               predictions.model.confidences[hit.tf]));
  }
  return fmt::format("Screened {} TFs. The best are {}.\n", predictions.screen.size(),
                     fmt::join(hits, ", "));
}

std::string summarise_forecast(const PerturbInputs& inputs, const NamedPerturbation& perturbation,
                               const Forecast& forecast) {
  std::vector<int> genes = make_index_range(forecast.changes.size());
  for (const int tf : perturbation.tfs) std::erase(genes, inputs.tf_rows[tf]);
  std::erase_if(genes, [&](int gene) { return forecast.changes[gene] == 0; });
  std::ranges::stable_sort(genes, std::greater{},
                           [&](int gene) { return std::abs(forecast.changes[gene]); });
  Names changes;
  for (const int gene : genes | std::views::take(summary_item_count)) {
    changes.push_back(
        fmt::format("{} {:+.2f}", inputs.loaded.data().genes[gene], forecast.changes[gene]));
  }
  if (changes.empty()) changes.emplace_back("no change");
  return fmt::format("\n  {} ({}, confidence {:.2f}, direction {}): {}", perturbation.name,
                     perturbation_kind_names.get_name(perturbation.kind), forecast.confidence,
                     describe_direction(inputs, perturbation.tfs), fmt::join(changes, ", "));
}

void add_forecast_warnings(const PerturbInputs& inputs, const Predictions& predictions,
                           Names& warnings) {
  Names unknown_directions;
  Names low_confidences;
  for (const auto& [perturbation, forecast] :
       std::views::zip(predictions.perturbations, predictions.forecasts)) {
    if (!has_known_direction(inputs, perturbation.tfs))
      unknown_directions.push_back(perturbation.name);
    if (forecast.confidence < low_forecast_confidence) low_confidences.push_back(perturbation.name);
  }
  if (!unknown_directions.empty()) {
    warnings.push_back(fmt::format(
        "The direction of {} of {} forecasts ({}) is unknown, because the prior has no signs for "
        "them. They assume an activator; list repressors in `tf_roles`.",
        unknown_directions.size(), predictions.forecasts.size(),
        format_examples(unknown_directions)));
  }
  if (!low_confidences.empty()) {
    warnings.push_back(
        fmt::format("{} of {} forecasts ({}) have a confidence under {}: in these samples, the "
                    "targets follow the TF too weakly for a reliable forecast.",
                    low_confidences.size(), predictions.forecasts.size(),
                    format_examples(low_confidences), low_forecast_confidence));
  }
  const auto is_significant = [&] {
    std::vector<double> p_values;
    for (const ScreenHit& hit : predictions.screen) p_values.push_back(hit.p_value);
    return std::ranges::any_of(adjust_p_values(p_values),
                               [](double p) { return p <= significance_level; });
  };
  if (!predictions.screen.empty() && !is_significant()) {
    warnings.emplace_back(
        "`from` and `to` differ significantly along no confident forecast, so the screen's ranking "
        "may be "
        "noise.");
  }
}

}  // namespace

Result make_perturb_result(const PerturbInputs& inputs, const Predictions& predictions) {
  const Dataset& data = inputs.loaded.data();
  Result result;
  record_loaded_run(inputs.loaded, result);
  result.record.set("ridge", predictions.model.ridge);
  result.record.set("perturbed_samples", std::ssize(inputs.perturbed_samples));
  result.matrices["predicted_changes"] = make_change_matrix(data.genes, predictions);
  result.tables["forecasts"] = make_forecast_table(inputs, predictions);
  if (!predictions.screen.empty()) {
    result.tables["screen"] = make_screen_table(inputs, predictions);
    result.summary = summarise_screen(inputs, predictions);
  }
  if (predictions.positions.size() > 0) {
    result.tables["cell_shifts"] = make_shift_table(inputs, predictions);
  } else if (data.data_type == DataType::single_cell) {
    result.notes.push_back(fmt::format("cell_shifts is omitted for more than {} perturbations",
                                       max_shifted_perturbation_count));
  }
  result.summary +=
      fmt::format("Predicted the log-scale changes of {} genes in {} samples. The largest are:",
                  data.genes.size(), inputs.perturbed_samples.size());
  const Index forecast_count = std::ssize(predictions.forecasts);
  for (Index index = 0; index < std::min(forecast_count, summary_item_count); ++index) {
    result.summary +=
        summarise_forecast(inputs, predictions.perturbations[index], predictions.forecasts[index]);
  }
  if (forecast_count > summary_item_count) {
    result.summary +=
        fmt::format("\n  ... and {} more perturbations.", forecast_count - summary_item_count);
  }
  add_forecast_warnings(inputs, predictions, result.warnings);
  return result;
}

}  // namespace regwire
