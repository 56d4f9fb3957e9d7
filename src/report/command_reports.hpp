#pragma once

#include <optional>
#include <string_view>

#include "regwire/run/result.hpp"
#include "report/methods_paragraph.hpp"

namespace regwire::reporting {

/// What a report takes from its command. The page's sections follow from the result's tables.
struct CommandReport {
  std::string_view command;
  std::string_view title;
  void (*write_methods)(const Result& result, MethodsParagraph& paragraph) = nullptr;
  bool revises_prior = false;       ///< The command removes and adds edges.
  bool leads_with_metrics = false;  ///< Its summary is a list of scores, with no headline.
};

/// Returns null if `command` has no report.
[[nodiscard]] const CommandReport* find_command_report(std::string_view command);

/// Sets the conclusions and the methods paragraph of `result`, whose command has a report, in
/// `record`.
void write_interpretation(const Result& result, Record& record);

struct EdgeCounts {
  Index kept = 0;     ///< In the prior and in the network.
  Index added = 0;    ///< In the network only.
  Index removed = 0;  ///< In the prior only.
};

/// Returns nothing unless `result` holds a network that revises a prior.
[[nodiscard]] std::optional<EdgeCounts> count_edges(const Result& result);

}  // namespace regwire::reporting
