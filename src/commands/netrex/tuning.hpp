#pragma once

#include "commands/netrex/problem.hpp"

namespace regwire {

/// Reads no file.
/// @throws UsageError if options of `request` conflict
void validate_netrex_request(const NetrexRequest& request);

/// Selects a grid as `request.tuning` specifies, and merges the fits of its points.
/// @param diagnostics the messages so far, which the result takes over
[[nodiscard]] NetrexRanking tune_and_rank(const Dataset& data, const NetrexRequest& request,
                                          const NetrexProblem& problem, Diagnostics diagnostics,
                                          const RunContext& run);

}  // namespace regwire
