#pragma once

#include <map>
#include <string>
#include <vector>

#include "regwire/workflow/commands/activity.hpp"

// The two-column inputs that assign TFs to samples or to sub-networks.
namespace regwire {

/// Reads `ActivityOptions::zeros`. The result is sorted and has no duplicates.
[[nodiscard]] std::vector<FixedZero> read_zeros(const TableInput& input, const Dataset& data,
                                                Diagnostics& diagnostics);

/// Reads `ActivityOptions::split`: for each sub-network's name, its TFs in ascending order.
[[nodiscard]] std::map<std::string, std::vector<int>> read_split(const TableInput& input,
                                                                 const Dataset& data,
                                                                 Diagnostics& diagnostics);

}  // namespace regwire
