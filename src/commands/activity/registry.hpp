#pragma once

#include <optional>
#include <span>

#include "regwire/workflow/commands/activity.hpp"

namespace regwire {

/// The options that a method accepts, and its properties.
struct MethodCapabilities {
  bool has_baseline = false;
  bool has_ridge = false;
  bool has_reweighting = false;  ///< Also `screen`.
  bool has_p_values = false;
  bool is_rank_based =
      false;  ///< It needs all genes of the input, without batch or depth corrections.
  bool is_nca = false;
  bool has_pruning =
      false;  ///< It drops TFs to make the network identifiable, and can solve ISNCA.
  bool has_subnetworks = false;
  bool has_sweeps = false;  ///< `max_sweeps`, `tolerance` and `restarts`.
  bool has_zeros = false;
  bool has_outliers = false;
  bool limits_regulators_per_gene = false;  ///< The sample count limits these, and not all TFs.
};

/// Everything that the command knows about one method.
struct MethodDescriptor {
  ActivityMethod method;
  const char* name;
  ActivityResult (*fit)(const Dataset&, const ActivityOptions&, const RunContext&);
  MethodCapabilities capabilities{};
  NcaSolver solver = NcaSolver::als;  ///< For the NCA family.
  std::optional<int> default_min_targets{};
};

inline constexpr double default_gncar_ridge = 1;

[[nodiscard]] std::span<const MethodDescriptor> list_activity_methods();

[[nodiscard]] const MethodDescriptor& get_method_descriptor(ActivityMethod method);

/// The descriptor of `options.solver` for ISNCA, and otherwise of `options.method`.
[[nodiscard]] const MethodDescriptor& get_solver_descriptor(const ActivityOptions& options);

/// @throws UsageError if an option is set that `options.method` would ignore
void validate_method_options(const ActivityOptions& options);

// The fit functions.

[[nodiscard]] ActivityResult run_adaptive(const Dataset& data, const ActivityOptions& options,
                                          const RunContext& run);
[[nodiscard]] ActivityResult run_ulm(const Dataset& data, const ActivityOptions& options,
                                     const RunContext& run);
[[nodiscard]] ActivityResult run_mlm(const Dataset& data, const ActivityOptions& options,
                                     const RunContext& run);
[[nodiscard]] ActivityResult run_aucell(const Dataset& data, const ActivityOptions& options,
                                        const RunContext& run);
[[nodiscard]] ActivityResult run_nca(const Dataset& data, const ActivityOptions& options,
                                     const RunContext& run);

}  // namespace regwire
