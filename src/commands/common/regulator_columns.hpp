#pragma once

#include <vector>

#include "commands/common/network_tables.hpp"
#include "methods/activity/fit_statistics.hpp"
#include "regwire/core/run_context.hpp"

// The columns of `regulators.tsv` that several commands share.
namespace regwire {

/// `sign_from`: "tf roles" if the TF has a role, else "prior signs" if one of a TF's `edges` has a
/// sign in the prior, else "most targets up"; empty for a TF without edges.
[[nodiscard]] Names describe_sign_sources(const Dataset& data,
                                          const std::vector<GeneTfPair>& edges);

/// `confounded_with`: for each TF, up to five others whose activities have an absolute correlation
/// of at least 0.95 with its own.
[[nodiscard]] Names list_correlated_tfs(const Names& tfs, Matrix activities, const RunContext& run);

}  // namespace regwire
