#include <fmt/format.h>

#include "commands/evaluate/outputs.hpp"
#include "core/indices.hpp"
#include "evaluation/format.hpp"
#include "evaluation/regulon_scores.hpp"

namespace regwire {
namespace {

/// Adds the per-TF columns and the mean lifts, and returns the latter as text.
/// @param baseline empty for the evaluated network
std::string add_regulon_lifts(const RegulonLifts& lifts, const std::string& baseline,
                              Result& result) {
  const std::string key = baseline.empty() ? "regulons/" : "regulons/" + baseline + "/";
  const std::string column = baseline.empty() ? "" : baseline + "_";
  const double lift = compute_nan_mean(lifts.lifts);
  const double mismatched_lift = compute_nan_mean(lifts.mismatched_lifts);
  result.record.set(key + "lift", lift);
  result.record.set(key + "mismatched_lift", mismatched_lift);
  result.record.set(key + "specific_lift", lift - mismatched_lift);
  result.tables["regulons"]
      .add(column + "lift", lifts.lifts)
      .add(column + "mismatched_lift", lifts.mismatched_lifts);
  return fmt::format("lift {}, specific lift {}", format_metric(lift),
                     format_metric(lift - mismatched_lift));
}

}  // namespace

void add_regulon_scores(const GoldStandard& gold, const EvaluationInputs& inputs,
                        Index targets_per_tf, Result& result) {
  const RegulonScorer scorer(gold, inputs.prior ? &*inputs.prior : nullptr, targets_per_tf);
  if (scorer.tfs().size() < 2) return;
  result.record.set("regulons/tfs", std::ssize(scorer.tfs()));
  result.tables["regulons"].add("tf", select_elements(gold.universe.tfs, scorer.tfs()));
  const std::string network = add_regulon_lifts(scorer.score_network(*inputs.edges), "", result);
  append_summary_line(result,
                      fmt::format("The best {} targets of each of {} TFs: {} (chance 1 and 0).",
                                  targets_per_tf, scorer.tfs().size(), network));
  if (!inputs.prior) return;
  const std::string prior = add_regulon_lifts(scorer.score_network(*inputs.prior), "prior", result);
  const std::string degree =
      add_regulon_lifts(scorer.score_degree_baseline(*inputs.prior), "degree", result);
  append_summary_line(
      result, fmt::format("  The prior alone: {}. The degree baseline: {}.", prior, degree));
}

}  // namespace regwire
