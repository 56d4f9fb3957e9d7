#pragma once

#include <vector>

#include "regwire/workflow/commands/activity.hpp"

namespace regwire {

/// The network and the solver settings of an NCA fit. In `signs`, `subnetworks` and the solver's
/// zeros, a TF is an index into `tfs`.
struct NcaProblem {
  std::vector<int> genes;
  std::vector<int> tfs;
  SparseMatrix signs;
  NcaOptions solver_options;
  std::vector<std::vector<int>> subnetworks;  ///< Empty unless the method is ISNCA.
};

/// Reads the input tables of `options`, and prunes or splits the network.
/// @param max_rank of the expression to be fitted
/// @param diagnostics receives the dropped TFs and edges
[[nodiscard]] NcaProblem make_nca_problem(const Dataset& data, const ActivityOptions& options,
                                          Index max_rank, Diagnostics& diagnostics,
                                          const RunContext& run);

}  // namespace regwire
