#include "commands/check/summary.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/network_tables.hpp"
#include "commands/common/pruning.hpp"
#include "core/format.hpp"

namespace regwire {
namespace {

void add_violation_summary(const Names& tfs, const Identifiability& identifiability,
                           Result& result) {
  constexpr std::size_t max_examples = 8;
  std::map<IdentifiabilityViolation, std::vector<int>> tfs_by_violation;
  Index violation_count = 0;
  for (int tf = 0; tf < std::ssize(tfs); ++tf) {
    const Diagnosis& diagnosis = identifiability.get_diagnosis(tf);
    if (diagnosis.is_identifiable()) continue;
    tfs_by_violation[diagnosis.violation].push_back(tf);
    ++violation_count;
  }
  result.record.set("identifiability/compliant", violation_count == 0);
  result.record.set("identifiability/flawed_tfs", violation_count);
  result.summary += "\nIdentifiability\n";
  result.summary += violation_count == 0 ? "  All TFs are identifiable.\n"
                                         : fmt::format("  {} of {} TFs are not identifiable:\n",
                                                       violation_count, tfs.size());
  for (const auto& [violation, indices] : tfs_by_violation) {
    for (std::size_t example = 0; example < std::min(max_examples, indices.size()); ++example) {
      const int tf = indices[example];
      result.summary += fmt::format("    {} {}\n", tfs[tf],
                                    describe_violation(identifiability.get_diagnosis(tf), tfs));
    }
    if (indices.size() > max_examples) {
      result.summary +=
          fmt::format("    ... and {} more of this kind\n", indices.size() - max_examples);
    }
  }
}

/// Returns the number of edges of the compliant network.
Index add_compliance_tables(const Dataset& data, const NetworkCheck& network_check,
                            Result& result) {
  const CompliantNetwork& compliant = network_check.compliant_network;
  std::vector<GeneTfPair> pairs;
  std::vector<float> signs;
  const SparseMatrix network = extract_subnetwork(data.signs, compliant.genes, compliant.tfs);
  for (Index row = 0; row < network.rows(); ++row) {
    for (SparseMatrix::InnerIterator edge(network, row); edge; ++edge) {
      pairs.push_back({compliant.genes[row], compliant.tfs[edge.col()]});
      signs.push_back(edge.value() < 0 ? -1 : 1);
    }
  }
  Table& edges = result.tables["compliant_network"] = make_pair_table(data, pairs);
  if (std::ranges::any_of(data.priors, &Prior::has_signs)) edges.add("weight", std::move(signs));

  const auto make_flags = [&](const std::vector<int>& selected_tfs) {
    Names flags(data.tfs.size(), "no");
    for (const int tf : selected_tfs) flags[tf] = "yes";
    return flags;
  };
  Table& regulators = result.tables["regulators"] = make_regulator_table(data, pairs);
  std::erase_if(regulators.columns, [](const Column& column) { return column.name == "added"; });
  add_identifiability_columns(regulators, network_check.identifiability, data.tfs);
  regulators.add("in_compliant_network", make_flags(compliant.tfs))
      .add("fitted_by_nca", make_flags(network_check.nca_tfs));
  return std::ssize(pairs);
}

}  // namespace

void add_match_summary(const Dataset& data, const std::vector<DroppedItem>& dropped,
                       Result& result) {
  constexpr std::size_t max_examples = 2;
  const Index target_count = std::ssize(find_targets(data.pattern));
  const Index measured_count =
      std::ranges::count_if(data.tf_rows, [](int row) { return row >= 0; });
  result.record.set("sizes/genes", std::ssize(data.genes));
  result.record.set("sizes/samples", std::ssize(data.samples));
  result.record.set("sizes/tfs", std::ssize(data.tfs));
  result.record.set("sizes/prior_edges", data.pattern.nonZeros());
  result.record.set("sizes/targets", target_count);
  result.record.set("sizes/measured_tfs", measured_count);
  result.summary += fmt::format(
      "How the files match\n  {} genes in {} samples; {} of the genes have a TF in the prior.\n"
      "  {} edges from {} TFs reach these genes; {} of the TFs are measured themselves.\n",
      data.genes.size(), data.samples.size(), target_count, data.pattern.nonZeros(),
      data.tfs.size(), measured_count);

  std::map<std::string, Names> descriptions_by_kind;
  for (const DroppedItem& item : dropped) {
    descriptions_by_kind[item.kind].push_back(fmt::format(
        "{}{}{} ({})", item.name, item.target.empty() ? "" : " -> ", item.target, item.reason));
  }
  for (const auto& [kind, descriptions] : descriptions_by_kind) {
    result.summary += fmt::format("  Dropped {}s: {}.\n", kind == "tf" ? "TF" : kind,
                                  format_name_list(descriptions, max_examples));
  }
}

void add_network_check(const Dataset& data, const NetworkCheck& network_check, Result& result) {
  add_violation_summary(data.tfs, network_check.identifiability, result);
  const Index edge_count = add_compliance_tables(data, network_check, result);
  const CompliantNetwork& compliant = network_check.compliant_network;
  const Index nca_tf_count = std::ssize(network_check.nca_tfs);
  result.record.set("identifiability/compliant_tfs", std::ssize(compliant.tfs));
  result.record.set("identifiability/compliant_edges", edge_count);
  result.record.set("identifiability/nca_tfs", nca_tf_count);
  result.summary += fmt::format("  The compliant sub-network has {} TFs, {} genes and {} edges.\n",
                                compliant.tfs.size(), compliant.genes.size(), edge_count);
  if (nca_tf_count < std::ssize(compliant.tfs)) {
    result.summary += fmt::format("  The sample count limits NCA to {} TFs.\n", nca_tf_count);
  }
  if (nca_tf_count < std::ssize(data.tfs)) {
    result.summary +=
        "  The default method and ISNCA retain every TF. Set an output directory for the full "
        "lists.\n";
  }
}

void add_cost_summary(const std::vector<RunCost>& costs, Index sample_count, int thread_count,
                      Result& result) {
  result.summary += fmt::format("\nEstimated time and peak memory on {} {}", thread_count,
                                thread_count == 1 ? "thread" : "threads");
  Names infeasible_commands;
  for (const RunCost& cost : costs) {
    if (sample_count < cost.min_sample_count) {
      result.summary += fmt::format("\n  {:<10}too few samples: needs {}, and there are {}",
                                    cost.command, cost.min_sample_count, sample_count);
      infeasible_commands.push_back(cost.command);
      continue;
    }
    result.summary += fmt::format("\n  {:<10}{:>10}{:>8.0f} MB", cost.command,
                                  format_duration(cost.seconds), cost.megabytes);
    result.record.set(fmt::format("estimates/{}/seconds", cost.command), cost.seconds);
    result.record.set(fmt::format("estimates/{}/megabytes", cost.command), cost.megabytes);
  }
  result.record.set("too_few_samples_for", infeasible_commands);
}

}  // namespace regwire
