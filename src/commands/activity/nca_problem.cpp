#include "commands/activity/nca_problem.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "commands/activity/registry.hpp"
#include "commands/activity/tf_tables.hpp"
#include "commands/common/name_list.hpp"
#include "commands/common/pruning.hpp"
#include "core/indices.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

NcaOptions make_solver_options(const ActivityOptions& options) {
  const MethodDescriptor& solver = get_solver_descriptor(options);
  NcaOptions solver_options = options.nca;
  solver_options.solver = solver.solver;
  if (solver.capabilities.has_ridge) {
    solver_options.activity_ridge = options.ridge.value_or(default_gncar_ridge);
    solver_options.strength_ridge = solver_options.activity_ridge;
  }
  return solver_options;
}

std::vector<std::vector<int>> read_subnetworks(const Dataset& data, const ActivityOptions& options,
                                               const SelectionOptions& selection,
                                               Diagnostics& diagnostics, const RunContext& run) {
  std::vector<std::vector<int>> subnetworks;
  for (const auto& [name, tfs] : read_split(options.split, data, diagnostics)) {
    subnetworks.push_back(tfs);
    if (options.keep_all) continue;
    const CompliantNetwork reduced =
        reduce_network(extract_subnetwork(data.pattern, find_targets(data.pattern, tfs), tfs),
                       {.max_tf_count = selection.max_tf_count,
                        .max_regulator_count = selection.max_regulator_count},
                       run);
    const Names names = select_elements(data.tfs, tfs);
    for (std::size_t tf = 0; tf < tfs.size(); ++tf) {
      if (reduced.diagnoses[tf].is_identifiable()) continue;
      throw InputError(fmt::format(
          "{}: the sub-network '{}' is not identifiable: {} {}. Move it to another sub-network, or "
          "set `keep_all`",
          options.split.path, name, names[tf], describe_violation(reduced.diagnoses[tf], names)));
    }
  }
  return subnetworks;
}

std::vector<std::vector<int>> choose_subnetworks(const Dataset& data,
                                                 const ActivityOptions& options,
                                                 SelectionOptions selection,
                                                 const RunContext& run) {
  if (options.sub_networks > 1) {
    const Index tf_count = data.pattern.cols();
    const Index even_size = (tf_count - 1) / options.sub_networks + 1;
    // With larger sub-networks, `sub_networks` - 1 of them could contain all TFs.
    const Index max_size = (tf_count - 1) / (options.sub_networks - 1);
    selection.max_tf_count =
        std::max<Index>(1, std::min({selection.max_tf_count, even_size, max_size}));
  }
  return split_network(data.pattern, selection, options.variant == IsncaVariant::shared_tfs, run);
}

/// Sets `problem.tfs` to the union of `subnetworks`, and stores these as indices into it.
void set_subnetworks(NcaProblem& problem, std::vector<std::vector<int>> subnetworks,
                     const Dataset& data, Diagnostics& diagnostics) {
  std::set<int> tfs;
  for (const auto& subnetwork : subnetworks) tfs.insert(subnetwork.begin(), subnetwork.end());
  problem.tfs.assign(tfs.begin(), tfs.end());
  for (auto& subnetwork : subnetworks) {
    for (int& tf : subnetwork) {
      tf = static_cast<int>(std::ranges::lower_bound(problem.tfs, tf) - problem.tfs.begin());
    }
  }
  problem.subnetworks = std::move(subnetworks);
  for (int tf = 0; tf < std::ssize(data.tfs); ++tf) {
    if (tfs.contains(tf)) continue;
    diagnostics.dropped.push_back({"tf", data.tfs[tf], "", "is in no sub-network"});
  }
}

void report_pruned_tfs(const CompliantNetwork& reduced, const Dataset& data,
                       Diagnostics& diagnostics) {
  using enum IdentifiabilityViolation;
  Names confounded_names;
  Index excess_tf_count = 0;
  for (int tf = 0; tf < std::ssize(data.tfs); ++tf) {
    const Diagnosis& diagnosis = reduced.diagnoses[tf];
    if (diagnosis.is_identifiable()) continue;
    diagnostics.dropped.push_back(
        {"tf", data.tfs[tf], "", describe_violation(diagnosis, data.tfs)});
    if (diagnosis.violation == too_few_samples || diagnosis.violation == too_many_regulators) {
      ++excess_tf_count;
    } else {
      confounded_names.push_back(data.tfs[tf]);
    }
  }
  constexpr const char* remedy = "`method` isnca and the default method retain them.";
  if (!confounded_names.empty()) {
    diagnostics.warnings.push_back(
        fmt::format("NCA dropped {} TFs that are not identifiable: {}. {}", confounded_names.size(),
                    format_name_list(confounded_names), remedy));
  }
  if (excess_tf_count > 0) {
    diagnostics.warnings.push_back(fmt::format(
        "There are too few samples ({}) for NCA to fit every TF, so {} were dropped. {}",
        data.samples.size(), excess_tf_count, remedy));
  }
}

void report_unfitted_edges(const NcaProblem& problem, const Dataset& data,
                           Diagnostics& diagnostics) {
  for (int gene = 0; gene < data.pattern.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(data.pattern, gene); edge; ++edge) {
      const bool has_tf = std::ranges::binary_search(problem.tfs, edge.col());
      if (has_tf && std::ranges::binary_search(problem.genes, gene)) continue;
      diagnostics.dropped.push_back(
          {"edge", data.tfs[edge.col()], data.genes[gene],
           has_tf ? "its target also has a TF that was left out" : "its TF was left out"});
    }
  }
}

}  // namespace

NcaProblem make_nca_problem(const Dataset& data, const ActivityOptions& options, Index max_rank,
                            Diagnostics& diagnostics, const RunContext& run) {
  const MethodDescriptor& method = get_method_descriptor(options.method);
  SelectionOptions selection = make_selection_options(data, options.pruning);
  if (max_rank < min_nca_rank) {
    throw InputError(fmt::format(
        "there are too few samples ({}) for `method` {}, which needs 3, or 2 of fold changes; the "
        "default method, ulm and mlm accept a single column",
        data.samples.size(), method.name));
  }
  const bool is_per_gene = get_solver_descriptor(options).capabilities.limits_regulators_per_gene;
  (is_per_gene ? selection.max_regulator_count : selection.max_tf_count) = max_rank;
  if (options.zeros.is_set()) selection.zeros = read_zeros(options.zeros, data, diagnostics);

  NcaProblem problem;
  if (method.capabilities.has_subnetworks) {
    set_subnetworks(problem,
                    options.split.is_set()
                        ? read_subnetworks(data, options, selection, diagnostics, run)
                        : choose_subnetworks(data, options, selection, run),
                    data, diagnostics);
    problem.genes = find_targets(data.pattern, problem.tfs);
  } else if (options.keep_all) {
    problem.tfs = make_index_range(data.pattern.cols());
    problem.genes = find_targets(data.pattern);
  } else {
    const CompliantNetwork reduced = reduce_network(data.pattern, selection, run);
    if (reduced.tfs.empty()) throw InputError("`strict` leaves no TF with a target; unset it");
    report_pruned_tfs(reduced, data, diagnostics);
    problem.tfs = reduced.tfs;
    problem.genes = reduced.genes;
  }
  report_unfitted_edges(problem, data, diagnostics);

  problem.signs = extract_subnetwork(data.signs, problem.genes, problem.tfs);
  problem.solver_options = make_solver_options(options);
  problem.solver_options.zeros = select_zeros(selection.zeros, problem.tfs);
  return problem;
}

}  // namespace regwire
