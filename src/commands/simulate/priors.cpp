#include "commands/simulate/priors.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include "evaluation/universe.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::pair<double, double> parse_ratio(const std::string& ratio) {
  std::istringstream stream(ratio);
  stream.imbue(std::locale::classic());
  double true_units = -1;
  double false_units = -1;
  char separator = 0;
  const bool is_parsed = (stream >> true_units >> separator >> false_units) && stream.eof();
  if (!is_parsed || separator != ':' || true_units < 0 || false_units < 0) {
    throw UsageError(
        fmt::format("`ratio` ('{}') must have the form true:false, such as 1:2", ratio));
  }
  return {true_units, false_units};
}

PriorEdgeCounts resolve_edge_counts(const SimulatedNetwork& truth, const SimulateRequest& request) {
  constexpr double rounding_margin = 1e-6;  // Keeps 0.29 * 100 from rounding down to 28.
  const Index edge_count = std::ssize(truth.edges);
  const double unit =
      std::floor(request.true_share * static_cast<double>(edge_count) + rounding_margin);
  if (request.ratio.empty()) return {std::lround(unit), edge_count - std::lround(unit)};

  const auto [true_units, false_units] = parse_ratio(request.ratio);
  const double true_count = true_units * unit;
  const double false_count = false_units * unit;
  const auto non_edge_count = static_cast<double>(truth.gene_count * truth.tf_count() - edge_count);
  if (true_count > static_cast<double>(edge_count) || false_count > non_edge_count) {
    throw UsageError(
        fmt::format("`ratio` ({}) requires {:.0f} true and {:.0f} false edges, but the network has "
                    "{} edges and "
                    "{:.0f} other pairs; lower `ratio` or `true_share`",
                    request.ratio, true_count, false_count, edge_count, non_edge_count));
  }
  return {std::lround(true_count), std::lround(false_count)};
}

}  // namespace

Table make_simulated_edge_table(const std::vector<SimulatedEdge>& edges, const Names& tfs,
                                const Names& genes, WeightColumn weight_column) {
  TextColumn sources{tfs, {}};
  TextColumn targets{genes, {}};
  std::vector<float> weights;
  for (const SimulatedEdge& edge : edges) {
    sources.codes.push_back(edge.tf);
    targets.codes.push_back(edge.gene);
    weights.push_back(weight_column == WeightColumn::weights ? edge.weight
                                                             : std::copysign(1.0F, edge.weight));
  }
  Table table;
  table.add("source", std::move(sources)).add("target", std::move(targets));
  if (weight_column != WeightColumn::none) table.add("weight", std::move(weights));
  return table;
}

SimulatedNetwork draw_prior(const SimulatedNetwork& truth, const SimulateRequest& request,
                            PriorErrors errors, Diagnostics& diagnostics, const RunContext& run) {
  const PriorEdgeCounts requested = resolve_edge_counts(truth, request);
  Random random(run.seed(), "simulated prior");
  SimulatedNetwork prior =
      corrupt_network(truth, requested.true_count, requested.false_count, errors, random);
  const Index false_count = std::ssize(prior.edges) - requested.true_count;
  const bool has_exact_counts = errors == PriorErrors::uniform || errors == PriorErrors::rewired;
  if (has_exact_counts && false_count < requested.false_count) {
    diagnostics.warnings.push_back(
        fmt::format("the network has free pairs for only {} of the {} requested false edges",
                    false_count, requested.false_count));
  }
  return prior;
}

PriorEdgeCounts record_prior_edge_counts(const SimulatedNetwork& prior,
                                         const SimulatedNetwork& truth, Record& record) {
  const Index true_count = std::ranges::count_if(prior.edges, [&](const SimulatedEdge& edge) {
    return std::binary_search(truth.edges.begin(), truth.edges.end(), edge);
  });
  const PriorEdgeCounts counts{true_count, std::ssize(prior.edges) - true_count};
  record.set("prior_true_edges", counts.true_count);
  record.set("prior_false_edges", counts.false_count);
  return counts;
}

Result corrupt_gold_standard(const SimulateRequest& request, const RunContext& run) {
  Diagnostics diagnostics;
  ReadLog log;
  const Network gold = read_network(request.gold, request.gold_format, {}, log, run);
  diagnostics.log_input("gold", request.gold.path, log);
  const Universe universe(gold, request.universe);
  const UniverseIndexMap index_map(gold, universe);
  SimulatedNetwork truth{std::ssize(universe.genes), universe.tf_rows, {}};
  for (const Edge& edge : gold.edges) {
    if (const auto pair = index_map.find_pair(edge)) {
      truth.edges.push_back({pair->tf, pair->gene, static_cast<float>(edge.sign)});
    }
  }
  if (truth.edges.empty()) throw InputError(request.gold.path + " has no edge between two genes");
  if (const auto self_edge_count = gold.edges.size() - truth.edges.size(); self_edge_count > 0) {
    diagnostics.notes.push_back(fmt::format("Excluded {} self-edges.", self_edge_count));
  }
  std::sort(truth.edges.begin(), truth.edges.end());
  const PriorErrors errors = request.errors.value_or(PriorErrors::uniform);
  const SimulatedNetwork prior = draw_prior(truth, request, errors, diagnostics, run);

  // A weight column cannot represent an unknown sign.
  const bool is_signed = !std::ranges::contains(gold.edges, 0, &Edge::sign);
  const WeightColumn weight_column = is_signed ? WeightColumn::signs : WeightColumn::none;
  Result result;
  result.add_diagnostics(diagnostics);
  result.record.set("settings/errors", prior_error_names.get_name(errors));
  result.tables["gold"] =
      make_simulated_edge_table(truth.edges, universe.tfs, universe.genes, weight_column);
  result.tables["prior"] =
      make_simulated_edge_table(prior.edges, universe.tfs, universe.genes, weight_column);
  const PriorEdgeCounts counts = record_prior_edge_counts(prior, truth, result.record);
  result.summary = fmt::format(
      "Made a prior of {} true and {} false edges among {} TFs and {} genes.", counts.true_count,
      counts.false_count, universe.tfs.size(), universe.genes.size());
  return result;
}

}  // namespace regwire
