#include <algorithm>
#include <cmath>
#include <map>

#include "report/confounding.hpp"
#include "report/motifs.hpp"
#include "report/report_data.hpp"
#include "report/result_access.hpp"

namespace regwire::reporting {
namespace {

std::vector<EvidenceColumn> describe_evidence_columns(const Table& evidence) {
  static const std::vector<EvidenceColumn> descriptions{
      {"baseline", "Baseline", "the log-odds of this TF's pairs before any evidence"},
      {"neighbours", "Similar genes",
       "the prior lists this TF for the gene's closest co-expressed genes"},
      {"regulon", "Other targets", "the gene resembles the TF's other targets"},
      {"netrex", "TF activity", "it follows the activity fitted on other genes"},
      {"tf_mrna", "TF mRNA", "it follows the TF's own mRNA"},
      {"prior", "Prior", "the pair is in the prior, or is not"},
      {"calibration", "Calibration", "the adjustment that keeps the false-discovery rate"}};
  std::vector<EvidenceColumn> columns;
  for (const Column& column : evidence.columns) {
    if (std::holds_alternative<TextColumn>(column.values)) continue;
    const auto found = std::ranges::find(descriptions, column.name, &EvidenceColumn::name);
    columns.push_back(found == descriptions.end() ? EvidenceColumn{column.name} : *found);
  }
  std::ranges::stable_partition(
      columns, [](const EvidenceColumn& column) { return column.name == "baseline"; });
  return columns;
}

/// The sum of the numeric columns of `evidence` in each row.
std::vector<float> sum_evidence_terms(const Table& evidence) {
  std::vector<float> sums(evidence.rows());
  for (const Column& column : evidence.columns) {
    if (std::holds_alternative<TextColumn>(column.values)) continue;
    for (Index row = 0; row < evidence.rows(); ++row) {
      sums[row] += static_cast<float>(column.number(row));
    }
  }
  return sums;
}

/// Version 0.1.0 stored no baseline. It is the remainder of each edge's log-odds.
void add_missing_baseline(const Table& edges, Table& evidence) {
  if (evidence.find("baseline") != nullptr) return;
  const auto get_pair = [](const Table& table, Index row) {
    return std::pair(table.at("source").text(row), table.at("target").text(row));
  };
  std::map<std::pair<std::string, std::string>, double> log_odds;
  const std::vector<double> scores = get_numbers(edges, "score");
  for (Index row = 0; row < edges.rows(); ++row) log_odds[get_pair(edges, row)] = scores[row];
  std::vector<float> baselines = sum_evidence_terms(evidence);
  for (Index row = 0; row < evidence.rows(); ++row) {
    const auto found = log_odds.find(get_pair(evidence, row));
    const double total = found == log_odds.end() ? missing_number : found->second;
    baselines[row] = static_cast<float>(total - baselines[row]);
  }
  evidence.add("baseline", std::move(baselines));
}

/// Adds the column `sign_conflict`: "yes" where the fitted slope opposes the prior's sign.
void mark_sign_conflicts(Table& edges) {
  if (edges.find("prior_sign") == nullptr) return;
  const std::vector<double> prior_signs = get_numbers(edges, "prior_sign");
  const std::vector<double> weights = get_numbers(edges, "weight");
  TextColumn flags{{"", "yes"}, {}};
  for (Index row = 0; row < edges.rows(); ++row) {
    flags.codes.push_back(prior_signs[row] * weights[row] < 0 ? 1 : 0);
  }
  edges.add("sign_conflict", std::move(flags));
}

/// Empty if no edge has a stability.
std::vector<Index> compute_stability_histogram(const Table& edges) {
  constexpr Index bin_count = 10;
  // A stability such as 0.7 is slightly smaller in single precision.
  constexpr double rounding_tolerance = 1e-4;
  std::vector<Index> counts;
  for (const double stability : get_numbers(edges, "stability")) {
    if (!std::isfinite(stability)) continue;
    counts.resize(bin_count);
    const auto bin = static_cast<Index>(stability * bin_count + rounding_tolerance);
    ++counts[std::clamp<Index>(bin, 0, bin_count - 1)];
  }
  return counts;
}

/// The fraction of each TF's prior edges that the average fit of a consensus keeps. The consensus
/// itself lists nearly all of them, since it lists an edge that any fit keeps.
std::vector<double> compute_retained_fractions(const Table& regulators, const Table& edges) {
  const NameIndex tf_rows(get_texts(regulators, "tf"));
  const TextColumn sources = to_text_column(edges.at("source"));
  const TextColumn statuses = to_text_column(edges.at("status"));
  const std::vector<double> stabilities = get_numbers(edges, "stability");
  const std::vector<double> prior_counts = get_numbers(regulators, "prior_targets");
  std::vector<double> fractions(regulators.rows());
  for (Index edge = 0; edge < edges.rows(); ++edge) {
    const int tf = statuses[edge] == "kept" ? tf_rows.find(sources[edge]) : -1;
    if (tf < 0) continue;
    fractions[tf] += (std::isnan(stabilities[edge]) ? 1 : stabilities[edge]) / prior_counts[tf];
  }
  return fractions;
}

/// Explains each value of the column `sign_from`.
TextColumn make_sign_notes(const Column& describe_sign_sources) {
  static const std::map<std::string, std::string> notes{
      {"tf roles", "Its role in `tf_roles` fixes its direction: higher means more active."},
      {"prior signs", "The prior's signs fix its direction: higher means more active."},
      {"most targets up",
       "The prior has no signs for it, so higher activity means that most of its targets are up. "
       "If it is a repressor, its activity and the signs of its edges are reversed."}};
  TextColumn column = to_text_column(describe_sign_sources);
  for (std::string& level : column.levels) {
    const auto found = notes.find(level);
    level = found == notes.end() ? "" : found->second;
  }
  return column;
}

void add_regulator_columns(Table& regulators) {
  const std::vector<double> kept = get_numbers(regulators, "kept");
  std::vector<double> removed = get_numbers(regulators, "prior_targets");
  std::vector<std::int64_t> is_confounded;
  std::vector<std::int64_t> is_dominant;
  const std::vector<Confounding> confounding = classify_confounding(regulators);
  for (Index tf = 0; tf < regulators.rows(); ++tf) {
    removed[tf] -= kept[tf];
    is_confounded.push_back(confounding[tf] == Confounding::none ? 0 : 1);
    is_dominant.push_back(confounding[tf] == Confounding::dominant ? 1 : 0);
  }
  regulators.add("targets", count_network_targets(regulators)).add("removed", std::move(removed));
  regulators.add("is_confounded", std::move(is_confounded));
  regulators.add("is_dominant", std::move(is_dominant));
  if (const Column* origins = regulators.find("sign_from")) {
    regulators.add("sign_note", make_sign_notes(*origins));
  }
}

}  // namespace

void add_network_data(const Result& result, ReportData& data) {
  data.edge_counts = count_edges(result);
  if (const Table* motifs = find_table(result, "motifs")) {
    data.tables.at("motifs").add("bits", compute_information_content(*motifs));
  }
  const Table* edges = find_table(result, "edges");
  if (edges != nullptr) mark_sign_conflicts(data.tables.at("edges"));
  if (edges != nullptr && data.tables.contains("evidence")) {
    Table& evidence = data.tables.at("evidence");
    add_missing_baseline(data.tables.at("edges"), evidence);
    data.evidence_columns = describe_evidence_columns(evidence);
    evidence.add("log_odds", sum_evidence_terms(evidence));
  }
  const bool has_probabilities = edges != nullptr && edges->find("probability") != nullptr;
  if (edges != nullptr && !has_probabilities) {
    data.stability_histogram = compute_stability_histogram(*edges);
  }
  if (!data.tables.contains("regulators")) return;
  Table& regulators = data.tables.at("regulators");
  add_regulator_columns(regulators);
  if (data.edge_counts && edges != nullptr && !has_probabilities) {
    regulators.add("retained_fraction", compute_retained_fractions(regulators, *edges));
  }
  data.variance_note =
      result.command == "netrex"
          ? "The fraction of all expression that a TF's own edges reproduce."
          : "The fraction of its targets' variance that a TF explains. With few targets it is high "
            "by chance.";
}

}  // namespace regwire::reporting
