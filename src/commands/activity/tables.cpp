#include "commands/activity/tables.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "commands/common/activity_tables.hpp"
#include "commands/common/fit.hpp"
#include "commands/common/name_list.hpp"
#include "commands/common/pruning.hpp"
#include "commands/common/regulator_columns.hpp"
#include "core/indices.hpp"
#include "methods/activity/regulons.hpp"

namespace regwire {
namespace {

/// @param pairs the dataset's indices of each stored edge of `network.strengths`
Table make_fitted_edge_table(const Dataset& data, const FittedNetwork& network,
                             const std::vector<GeneTfPair>& pairs) {
  std::vector<std::pair<float, int>> order(pairs.size());
  for (int edge = 0; edge < std::ssize(pairs); ++edge)
    order[edge] = {-network.edge_scores[edge], edge};
  std::ranges::sort(order);
  const bool has_intervals = network.strength_margins.size() > 0;
  RankedEdges edges;
  std::vector<float> lower_bounds;
  std::vector<float> upper_bounds;
  for (const int edge : std::views::values(order)) {
    const double weight = network.strengths.valuePtr()[edge];
    edges.pairs.push_back(pairs[edge]);
    edges.weight.push_back(weight);
    edges.score.push_back(network.edge_scores[edge]);
    if (!has_intervals) continue;
    edges.stability.push_back(network.sign_support[edge]);
    lower_bounds.push_back(weight - network.strength_margins[edge]);
    upper_bounds.push_back(weight + network.strength_margins[edge]);
  }
  Table table = make_edge_table(data, std::move(edges));
  if (has_intervals) {
    table.add("weight_low", std::move(lower_bounds)).add("weight_high", std::move(upper_bounds));
  }
  return table;
}

void add_network_tables(const Dataset& data, const ActivityResult& fit, Result& result) {
  const FittedNetwork& network = fit.network;
  const std::vector<int>& fitted_tfs = fit.scores.tfs;
  std::vector<GeneTfPair> pairs = list_stored_edges(network.strengths);
  for (GeneTfPair& pair : pairs) pair = {network.genes[pair.gene], fitted_tfs[pair.tf]};
  result.tables["edges"] = make_fitted_edge_table(data, network, pairs);

  const auto expand_to_all_tfs = [&](const auto& values) {
    std::vector<float> column(data.tfs.size(), std::numeric_limits<float>::quiet_NaN());
    for (Index row = 0; row < std::ssize(values); ++row) column[fitted_tfs[row]] = values[row];
    return column;
  };
  Table& regulators = result.tables["regulators"] = make_regulator_table(data, pairs);
  regulators.add("variance_explained", expand_to_all_tfs(network.variance_explained))
      .add("sign_from", describe_sign_sources(data, pairs));
  if (network.stability.size() > 0) {
    regulators.add("stability", expand_to_all_tfs(network.stability));
  }
  add_identifiability_columns(regulators, fit.identifiability, data.tfs);
  result.record.set("sizes/edges", std::ssize(pairs));
  result.record.set("sizes/fitted_tfs", std::ssize(fitted_tfs));
}

void add_outlier_table(const Dataset& data, const NcaSummary& nca, Result& result) {
  constexpr std::size_t max_name_count = 10;
  Names flags(data.samples.size(), "no");
  for (const int sample : nca.outlier_samples) flags[sample] = "yes";
  result.tables["outliers"]
      .add("sample", data.samples)
      .add("residual", std::vector<float>(nca.sample_residuals.begin(), nca.sample_residuals.end()))
      .add("outlier", flags);
  const Names names = select_elements(data.samples, nca.outlier_samples);
  result.record.set("outliers", names);
  if (nca.outlier_penalty > 0) result.record.set("settings/outlier_penalty", nca.outlier_penalty);
  result.summary +=
      names.empty() ? " No sample is an outlier."
                    : fmt::format(" Outlier samples: {}.", format_name_list(names, max_name_count));
}

void add_subnetwork_table(const Names& fitted_tfs, const NcaSummary& nca, Result& result) {
  Names tfs;
  std::vector<std::int64_t> numbers;
  for (Index index = 0; index < std::ssize(nca.subnetworks); ++index) {
    for (const int tf : nca.subnetworks[index]) {
      tfs.push_back(fitted_tfs[tf]);
      numbers.push_back(index + 1);
    }
  }
  result.tables["sub_networks"].add("tf", tfs).add("sub_network", std::move(numbers));
  result.record.set("sizes/sub_networks", std::ssize(nca.subnetworks));
  result.summary += fmt::format(" Sub-networks: {}.", nca.subnetworks.size());
}

void add_nca_summary(const Dataset& data, const ActivityResult& fit, const NcaSummary& nca,
                     std::string_view method_name, Result& result) {
  record_reduction(nca.reduction, data, result);
  result.record.set("fit/misfit", nca.residual_norm);
  result.record.set("fit/relative_misfit", nca.relative_residual_norm);
  result.record.set("fit/variance_explained", nca.variance_explained);
  result.record.set("fit/activity_independence", nca.activity_independence);
  result.record.set("convergence/converged", nca.converged);
  result.record.set("convergence/objective", nca.objective);
  result.summary = fmt::format(
      "Fitted {} of {} TFs to {} genes in {} samples ({}), which explains {:.1f}% of the variance "
      "of the prior's targets.",
      fit.scores.tfs.size(), data.tfs.size(), fit.network.genes.size(), data.samples.size(),
      method_name, 100 * nca.variance_explained);

  const Names tfs = select_elements(data.tfs, fit.scores.tfs);
  if (nca.sample_residuals.size() > 0) add_outlier_table(data, nca, result);
  if (!nca.subnetworks.empty()) add_subnetwork_table(tfs, nca, result);
  if (nca.activity_margins.size() > 0) {
    const Matrix& values = fit.scores.values;
    result.matrices["activities_low"] = {"tf", tfs, data.samples, values - nca.activity_margins};
    result.matrices["activities_high"] = {"tf", tfs, data.samples, values + nca.activity_margins};
  }
}

}  // namespace

void add_activity_result(const Dataset& data, ActivityResult fit, std::string_view method_name,
                         Result& result) {
  if (fit.nca) {
    add_nca_summary(data, fit, *fit.nca, method_name, result);
  } else {
    result.summary = fmt::format("Estimated the activities of {} TFs in {} {} from {} edges ({}).",
                                 fit.scores.tfs.size(), data.samples.size(),
                                 data.samples.size() == 1 ? "sample" : "samples",
                                 fit.network.strengths.nonZeros(), method_name);
  }
  if (fit.ridge) result.record.set("settings/ridge", *fit.ridge);
  result.add_diagnostics(fit.diagnostics);
  add_network_tables(data, fit, result);
  add_activity_tables(data, std::move(fit.scores), result);
}

}  // namespace regwire
