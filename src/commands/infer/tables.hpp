#pragma once

#include <span>

#include "regwire/workflow/commands/infer.hpp"

namespace regwire {

[[nodiscard]] std::vector<GeneTfPair> to_pairs(std::span<const InferredEdge> edges);

/// Adds "edges", "removed", "evidence", "regulators" and the tables of the activities.
void add_infer_tables(const Dataset& data, InferResult fit, Result& result);

}  // namespace regwire
