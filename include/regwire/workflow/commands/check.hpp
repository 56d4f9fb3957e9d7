#pragma once

#include "regwire/workflow/commands/activity.hpp"

namespace regwire {

/// Which TFs of a dataset's network NCA can identify.
struct NetworkCheck {
  Identifiability identifiability;
  CompliantNetwork compliant_network;  ///< A maximal identifiable sub-network.
  std::vector<int> nca_tfs;            ///< The TFs that NCA fits with the dataset's sample count.
};

/// @throws InputError if `pruning.keep_tfs` has an unknown TF
[[nodiscard]] NetworkCheck check_network(const Dataset& data, const PruningOptions& pruning = {},
                                         const RunContext& run = {});

struct CheckRequest {
  InputOptions input;
  PruningOptions pruning;
};

/// `regwire check`. Its tables are "regulators", "compliant_network" and "dropped".
[[nodiscard]] Result check(CheckRequest request, const RunContext& run = {});

}  // namespace regwire
