#include "commands/common/activity_tables.hpp"

#include "core/indices.hpp"

namespace regwire {
namespace {

constexpr const char* baseline_key = "settings/baseline";
constexpr const char* screen_key = "activity/screen";
constexpr const char* size_model_key = "activity/size_model";

const EnumNames<ResponseSizeModel> size_model_names{
    {ResponseSizeModel::additive, "additive"},
    {ResponseSizeModel::multiplicative, "multiplicative"}};

/// The columns `source`, `target` and `value_name`, in the storage order of `network`.
Table make_edge_value_table(const Names& tfs, const Names& genes, const Strengths& network,
                            const char* value_name) {
  TextColumn sources{tfs, {}};
  TextColumn targets{genes, {}};
  std::vector<float> values;
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (Strengths::InnerIterator edge(network, gene); edge; ++edge) {
      sources.codes.push_back(edge.index());
      targets.codes.push_back(gene);
      values.push_back(static_cast<float>(edge.value()));
    }
  }
  Table table;
  table.add("source", std::move(sources)).add("target", std::move(targets));
  table.add(value_name, std::move(values));
  return table;
}

void add_weight_table(const Names& tfs, const Names& genes, const ActivityScores& scores,
                      Result& result) {
  Table& weights = result.tables["activity_weights"] =
      make_edge_value_table(tfs, genes, scores.map.compute_coefficients(), "coefficient");
  result.record.set("activity/relative_to",
                    std::string(scores.map.offset_weights.size() > 0 ? "sample" : "nothing"));
  if (scores.size_weights.nonZeros() == 0) return;
  const auto values = scores.size_weights.coeffs();
  weights.add("size_coefficient", std::vector<float>(values.begin(), values.end()));
  result.record.set(size_model_key, size_model_names.get_name(ResponseSizeModel::multiplicative));
}

void record_screen_decision(const ScreenDecision& decision, Result& result) {
  result.record.set("activity/kurtosis", decision.kurtosis);
  result.record.set(screen_key, std::string(decision.is_screen ? "yes" : "no"));
  if (decision.is_screen && decision.is_automatic) {
    result.notes.emplace_back(
        "detected a perturbation screen, so responses that many samples share are down-weighted; "
        "`screen` overrides this");
  }
}

}  // namespace

void add_activity_tables(const Dataset& data, ActivityScores scores, Result& result) {
  const Names tfs = select_elements(data.tfs, scores.tfs);
  const auto add_matrix = [&](const char* name, Matrix& values) {
    if (values.size() > 0) result.matrices[name] = {"tf", tfs, data.samples, std::move(values)};
  };
  add_matrix("activities", scores.values);
  add_matrix("p_values", scores.p_values);
  add_matrix("adjusted_p_values", scores.adjusted_p_values);

  if (scores.map.weights.size() > 0) add_weight_table(tfs, data.genes, scores, result);
  add_prior_edges_table(data, scores.prior_weights, result);
  if (scores.sample_scales.size() > 0) {
    result.tables["activity_scales"]
        .add("sample", data.samples)
        .add("scale", std::vector<float>(scores.sample_scales.begin(), scores.sample_scales.end()));
  }

  result.record.set(baseline_key, baseline_names.get_name(scores.baseline));
  result.record.set("activity/min_tested_targets", Index{scores.min_tested_targets});
  if (scores.degrees_of_freedom) {
    result.record.set("activity/degrees_of_freedom", *scores.degrees_of_freedom);
  }
  if (scores.screen) record_screen_decision(*scores.screen, result);
}

void add_prior_edges_table(const Dataset& data, const SparseMatrix& prior_weights, Result& result) {
  result.tables["prior_edges"] =
      make_edge_value_table(data.tfs, data.genes, prior_weights.cast<double>(), "weight");
}

ResponseSizeModel read_stored_size_model(const Result& previous_run) {
  return size_model_names.find_value(previous_run.record.text(size_model_key))
      .value_or(ResponseSizeModel::additive);
}

Baseline read_stored_baseline(const Result& previous_run) {
  return baseline_names.find_value(previous_run.record.text(baseline_key)).value_or(Baseline::mean);
}

bool is_screen_run(const Result& previous_run) {
  return previous_run.record.text(screen_key) == "yes";
}

}  // namespace regwire
