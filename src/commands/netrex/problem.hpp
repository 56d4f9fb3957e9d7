#pragma once

#include "regwire/workflow/commands/netrex.hpp"

namespace regwire {

/// A request resolved against its data: the inputs that all fits share.
struct NetrexProblem {
  ReducedExpression unscaled;
  Matrix expression;  ///< Scaled.
  SparseMatrix gene_graph;
  NetrexSettings settings;
};

/// Reads no file.
/// @throws UsageError if the options of the sparsity conflict
void validate_sparsity_options(const NetrexRequest& request);

/// @param diagnostics receives the messages about `request.gene_graph`
[[nodiscard]] NetrexProblem prepare_netrex_problem(const Dataset& data,
                                                   const NetrexRequest& request,
                                                   Diagnostics& diagnostics, const RunContext& run);

}  // namespace regwire
