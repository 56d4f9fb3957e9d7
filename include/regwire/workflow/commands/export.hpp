#pragma once

#include <optional>
#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

enum class ExportFormat { graphml, sif, gmt, decoupler, pyscenic, viper, beeline, dream, xlsx };

/// The options of `regwire export`; docs/export.md describes the formats.
struct ExportRequest {
  ResultInput run;
  std::optional<ExportFormat> format;  ///< Required.
  std::optional<int> max_edges;        ///< If unset, all edges, or 100,000 for `dream`.
  std::string group;                   ///< The group to export, if the run used `by`.
  bool csv = false;  ///< Use commas instead of tabs for `decoupler`, `pyscenic` and `viper`.
};

/// Returns a run's network in another tool's format, as the only entry of `Result::files`.
/// @throws UsageError, InputError
[[nodiscard]] Result export_network(ExportRequest request, const RunContext& run = {});

}  // namespace regwire
