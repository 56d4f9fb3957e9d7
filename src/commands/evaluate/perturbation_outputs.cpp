#include <cmath>

#include <fmt/format.h>

#include "commands/evaluate/outputs.hpp"
#include "evaluation/activity_scores.hpp"
#include "evaluation/format.hpp"

namespace regwire {

void add_activity_scores(const EvaluationInputs& inputs, Result& result) {
  ActivityScores scores = score_activities(*inputs.activities, *inputs.perturbations,
                                           inputs.prior ? &*inputs.prior : nullptr);
  if (scores.missing_sample_count > 0) {
    result.warnings.push_back(
        fmt::format("{} perturbations were skipped, as their samples have no activities",
                    scores.missing_sample_count));
  }
  const double directed = compute_nan_mean(scores.directed);
  const double undirected = compute_nan_mean(scores.undirected);
  result.record.set("activities/directed", directed);
  result.record.set("activities/undirected", undirected);
  result.record.set("activities/perturbations", std::ssize(scores.samples));
  result.record.set("activities/without_activity", scores.missing_activity_count);
  result.record.set("activities/tfs", scores.ranked_tf_count);
  append_summary_line(
      result,
      fmt::format(
          "Activities, over {} perturbations and {} TFs: the fraction of other TFs that the "
          "perturbed one outranks is {} in the known direction and {} by magnitude (chance "
          "0.5).",
          scores.samples.size(), scores.ranked_tf_count, format_metric(directed),
          format_metric(undirected)));
  if (scores.missing_activity_count > 0) {
    append_summary_line(
        result, fmt::format("For {} of them the TF has no usable activity, which scores 0.5.",
                            scores.missing_activity_count));
  }
  Table& table = result.tables["perturbations"];
  table.add("sample", scores.samples).add("tf", scores.tfs);
  table.add("directed", std::move(scores.directed)).add("undirected", std::move(scores.undirected));
}

void add_forecast_scores(const EvaluationInputs& inputs, Result& result) {
  ForecastScores scores =
      score_forecasts(*inputs.forecasts, *inputs.measured_changes, *inputs.perturbations);
  const double correlation = compute_nan_mean(scores.correlations);
  const double confident_correlation = average_top_quarter(scores);
  const double raw_correlation = compute_nan_mean(scores.raw_correlations);
  const double baseline_correlation = compute_nan_mean(scores.baseline_correlations);
  result.record.set("forecasts/perturbations", std::ssize(scores.samples));
  result.record.set("forecasts/without_forecast", scores.skipped_count);
  result.record.set("forecasts/genes", scores.gene_count);
  result.record.set("forecasts/correlation", correlation);
  result.record.set("forecasts/confident_correlation", confident_correlation);
  result.record.set("forecasts/raw_correlation", raw_correlation);
  result.record.set("forecasts/baseline_correlation", baseline_correlation);
  append_summary_line(
      result, fmt::format("Forecasts of {} perturbations, over {} genes: the mean correlation with "
                          "the measured change "
                          "is {}, against {} for the mean of the other perturbations.",
                          scores.samples.size(), scores.gene_count, format_metric(raw_correlation),
                          format_metric(baseline_correlation)));
  const std::string confident_clause = std::isnan(confident_correlation)
                                           ? ""
                                           : fmt::format(", and {} in the most confident quarter",
                                                         format_metric(confident_correlation));
  append_summary_line(
      result,
      fmt::format("With that mean subtracted from the measured change, it is {} (chance 0){}.",
                  format_metric(correlation), confident_clause));
  if (scores.skipped_count > 0) {
    append_summary_line(
        result, fmt::format("{} other perturbations have no forecast.", scores.skipped_count));
  }
  result.tables["forecast_scores"]
      .add("sample", scores.samples)
      .add("tf", scores.tfs)
      .add("confidence", std::move(scores.confidences))
      .add("correlation", std::move(scores.correlations))
      .add("raw_correlation", std::move(scores.raw_correlations))
      .add("baseline_correlation", std::move(scores.baseline_correlations));
}

}  // namespace regwire
