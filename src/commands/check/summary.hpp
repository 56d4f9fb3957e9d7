#pragma once

#include <vector>

#include "commands/check/costs.hpp"
#include "regwire/workflow/commands/check.hpp"

// Each function appends one section to the summary of `result`, and adds its metrics and tables.
namespace regwire {

void add_match_summary(const Dataset& data, const std::vector<DroppedItem>& dropped,
                       Result& result);

void add_network_check(const Dataset& data, const NetworkCheck& network_check, Result& result);

void add_cost_summary(const std::vector<RunCost>& costs, Index sample_count, int thread_count,
                      Result& result);

}  // namespace regwire
