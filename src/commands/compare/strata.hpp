#pragma once

#include <string>
#include <vector>

#include "commands/compare/replicates.hpp"

namespace regwire {

/// The tests within one value of `by`, or without it of all samples.
struct StratumTests {
  std::string name;
  Replicates replicates;
  Names contrasts{};                                 ///< "treated vs control", "B vs rest".
  std::vector<std::vector<TfDifference>> tfs{};      ///< Contrasts x TFs.
  std::vector<std::vector<EdgeDifference>> edges{};  ///< Contrasts x `ComparisonTests::edges`.
  TrendTests trends{};
};

struct ComparisonTests {
  std::vector<StratumTests> strata;
  std::vector<StoredEdge> edges;  ///< The tested edges, by gene.
};

/// Runs the tests of `config.kind` in each stratum.
/// @param diagnostics receives a warning for each stratum that cannot be tested
/// @throws InputError if none can
[[nodiscard]] ComparisonTests test_strata(const LoadedRun& loaded, const ComparisonConfig& config,
                                          Diagnostics& diagnostics, const RunContext& run);

}  // namespace regwire
