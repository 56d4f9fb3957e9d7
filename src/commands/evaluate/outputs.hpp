#pragma once

#include <string_view>

#include "commands/evaluate/inputs.hpp"
#include "evaluation/gold_standard.hpp"

namespace regwire {

inline void append_summary_line(Result& result, std::string_view line) {
  if (!result.summary.empty()) result.summary += '\n';
  result.summary += line;
}

[[nodiscard]] inline Table make_curve_table(RankingCurve curve) {
  Table table;
  table.add("recall", std::move(curve.recall)).add("precision", std::move(curve.precision));
  table.add("false_positive_rate", std::move(curve.false_positive_rate));
  return table;
}

// Each function calls the evaluation layer, and adds its scores to `result` as record keys, tables
// and summary lines.

/// Requires `inputs.edges` and `inputs.gold`.
void add_gold_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                     Result& result);

/// Requires `inputs.edges`. Adds nothing if fewer than two TFs can be evaluated.
void add_regulon_scores(const GoldStandard& gold, const EvaluationInputs& inputs,
                        Index targets_per_tf, Result& result);

/// Requires `inputs.edges`. Scores each of `inputs.ppi`, `go` and `go_pairs` that is set.
void add_coregulation_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                             Result& result, const RunContext& run);

/// Requires `inputs.edges`, and `inputs.reference` or `inputs.gold`.
void add_target_scores(const EvaluateRequest& request, const EvaluationInputs& inputs,
                       Result& result);

/// Requires `inputs.activities` and `inputs.perturbations`.
void add_activity_scores(const EvaluationInputs& inputs, Result& result);

/// Requires `inputs.forecasts`, `inputs.measured_changes` and `inputs.perturbations`.
void add_forecast_scores(const EvaluationInputs& inputs, Result& result);

}  // namespace regwire
