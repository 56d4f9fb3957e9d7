#pragma once

#include "commands/compare/strata.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Sets the summary, and records the numbers of replicates and of significant rows.
/// @param result has the tables of `add_comparison_tables`
void add_comparison_summary(const ComparisonConfig& config, const ComparisonTests& tests,
                            Result& result);

}  // namespace regwire
