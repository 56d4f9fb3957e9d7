#pragma once

#include <vector>

#include "commands/compare/config.hpp"
#include "regwire/methods/group_tests.hpp"

namespace regwire {

struct Replicates {
  Names groups;                ///< The reference first; empty for a trend.
  std::vector<double> values;  ///< For a trend: the ascending values that `design.groups` indexes.
  /// The samples that each replicate averages: one, or those of a donor in a group.
  std::vector<std::vector<int>> members;
  GroupDesign design;
};

/// Derives the replicates and their design from the annotations of `samples`.
/// @param diagnostics receives the samples that are dropped
/// @throws InputError if the samples have under two groups, or each batch has only one
[[nodiscard]] Replicates find_replicates(const Dataset& data, const ComparisonConfig& config,
                                         std::vector<int> samples, Diagnostics& diagnostics);

}  // namespace regwire
