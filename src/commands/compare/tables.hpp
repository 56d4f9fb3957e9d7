#pragma once

#include "commands/compare/strata.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Adds the tables of `config.kind`, and the compared samples with their activities.
void add_comparison_tables(const LoadedRun& loaded, const ComparisonConfig& config,
                           const ComparisonTests& tests, Result& result);

}  // namespace regwire
