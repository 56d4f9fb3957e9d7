#include "commands/activity/registry.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr MethodDescriptor describe_nca_method(ActivityMethod method, const char* name,
                                               NcaSolver solver,
                                               MethodCapabilities capabilities = {}) {
  capabilities.has_baseline = capabilities.is_nca = capabilities.has_pruning = true;
  capabilities.has_sweeps = is_iterative(solver);
  return {method, name, &run_nca, capabilities, solver};
}

constexpr std::array method_descriptors{
    MethodDescriptor{.method = ActivityMethod::adaptive,
                     .name = "adaptive",
                     .fit = &run_adaptive,
                     .capabilities = {.has_baseline = true,
                                      .has_ridge = true,
                                      .has_reweighting = true,
                                      .has_p_values = true}},
    MethodDescriptor{.method = ActivityMethod::ulm,
                     .name = "ulm",
                     .fit = &run_ulm,
                     .capabilities = {.has_p_values = true},
                     .default_min_targets = default_min_tested_targets},
    MethodDescriptor{.method = ActivityMethod::mlm,
                     .name = "mlm",
                     .fit = &run_mlm,
                     .capabilities = {.has_p_values = true},
                     .default_min_targets = default_min_tested_targets},
    MethodDescriptor{.method = ActivityMethod::aucell,
                     .name = "aucell",
                     .fit = &run_aucell,
                     .capabilities = {.is_rank_based = true}},
    describe_nca_method(ActivityMethod::nca, "nca", NcaSolver::als),
    describe_nca_method(ActivityMethod::gnca, "gnca", NcaSolver::als, {.has_zeros = true}),
    describe_nca_method(ActivityMethod::gncar, "gncar", NcaSolver::als,
                        {.has_ridge = true, .has_zeros = true}),
    describe_nca_method(ActivityMethod::ncar, "ncar", NcaSolver::als,
                        {.limits_regulators_per_gene = true}),
    describe_nca_method(ActivityMethod::fastnca, "fastnca", NcaSolver::fast),
    describe_nca_method(ActivityMethod::ninca, "ninca", NcaSolver::ninca),
    describe_nca_method(ActivityMethod::posnca, "posnca", NcaSolver::posnca),
    describe_nca_method(ActivityMethod::nnnca, "nnnca", NcaSolver::nnnca),
    describe_nca_method(ActivityMethod::robnca, "robnca", NcaSolver::robust,
                        {.has_outliers = true}),
    MethodDescriptor{.method = ActivityMethod::isnca,
                     .name = "isnca",
                     .fit = &run_nca,
                     .capabilities = {.is_nca = true, .has_subnetworks = true}},
};

using Capability = bool MethodCapabilities::*;

/// @throws UsageError if `is_set` and `descriptor` lacks `capability`
void require_capability(const MethodDescriptor& descriptor, Capability capability,
                        const char* option, bool is_set) {
  if (!is_set || descriptor.capabilities.*capability) return;
  Names supported;
  for (const MethodDescriptor& candidate : method_descriptors) {
    if (candidate.capabilities.*capability) supported.emplace_back(candidate.name);
  }
  throw UsageError(fmt::format("`{}` does not apply to {}; it requires `method` {}", option,
                               descriptor.name, fmt::join(supported, " or ")));
}

}  // namespace

std::span<const MethodDescriptor> list_activity_methods() { return method_descriptors; }

const MethodDescriptor& get_method_descriptor(ActivityMethod method) {
  const auto* const match =
      std::ranges::find(method_descriptors, method, &MethodDescriptor::method);
  return method_descriptors.at(match - method_descriptors.begin());
}

const MethodDescriptor& get_solver_descriptor(const ActivityOptions& options) {
  const MethodDescriptor& method = get_method_descriptor(options.method);
  return method.capabilities.has_subnetworks ? get_method_descriptor(options.solver) : method;
}

void validate_method_options(const ActivityOptions& options) {
  using Has = MethodCapabilities;
  const ActivityOptions defaults;
  const MethodDescriptor& method = get_method_descriptor(options.method);
  const MethodDescriptor& solver = get_solver_descriptor(options);
  if (method.capabilities.has_subnetworks && !solver.capabilities.has_pruning) {
    throw UsageError(
        fmt::format("`solver` ({}) must be an NCA method other than isnca", solver.name));
  }

  require_capability(solver, &Has::has_baseline, "baseline", options.baseline.has_value());
  require_capability(solver, &Has::has_ridge, "ridge", options.ridge.has_value());
  require_capability(solver, &Has::has_reweighting, "reweighting",
                     options.reweighting != defaults.reweighting);
  require_capability(solver, &Has::has_reweighting, "screen", options.screen != defaults.screen);
  require_capability(solver, &Has::has_zeros, "zeros", options.zeros.is_set());
  require_capability(solver, &Has::has_outliers, "outlier_penalty",
                     options.nca.outlier_penalty.has_value());
  require_capability(solver, &Has::has_sweeps, "restarts", options.nca.restarts > 0);
  require_capability(solver, &Has::has_sweeps, "max_sweeps",
                     options.nca.max_sweeps != defaults.nca.max_sweeps);
  require_capability(solver, &Has::has_sweeps, "tolerance",
                     options.nca.tolerance != defaults.nca.tolerance);

  require_capability(method, &Has::has_p_values, "p_values", options.p_values == PValueMode::yes);
  require_capability(method, &Has::is_rank_based, "auc_threshold",
                     options.aucell.auc_threshold != defaults.aucell.auc_threshold);
  require_capability(method, &Has::is_nca, "bootstraps", options.bootstraps > 0);
  require_capability(method, &Has::is_nca, "keep_tfs", !options.pruning.keep_tfs.empty());
  require_capability(method, &Has::has_pruning, "strict", options.pruning.strict);
  for (const auto& [option, is_set] : {
           std::pair("split", options.split.is_set()),
           std::pair("solver", options.solver != defaults.solver),
           std::pair("variant", options.variant != defaults.variant),
           std::pair("sub_networks", options.sub_networks != defaults.sub_networks),
           std::pair("attenuation", options.isnca.attenuation != defaults.isnca.attenuation),
           std::pair("order", options.isnca.order != defaults.isnca.order),
           std::pair("ramp", options.isnca.ramp != defaults.isnca.ramp),
           std::pair("max_rounds", options.isnca.max_rounds != defaults.isnca.max_rounds),
       }) {
    require_capability(method, &Has::has_subnetworks, option, is_set);
  }
  if (options.rewire != defaults.rewire && options.stability == 0) {
    throw UsageError(fmt::format("`rewire` ({}) requires `stability` above 0", options.rewire));
  }
}

ActivityResult estimate_activities(const Dataset& data, const ActivityOptions& options,
                                   const RunContext& run) {
  validate_method_options(options);
  if (data.priors.empty()) throw InputError("activities require a dataset with a `prior`");
  return get_method_descriptor(options.method).fit(data, options, run);
}

}  // namespace regwire
