#pragma once

#include "core/enum_names.hpp"
#include "regwire/workflow/commands/simulate.hpp"

namespace regwire {

inline const EnumNames<PriorErrors> prior_error_names{{PriorErrors::uniform, "uniform"},
                                                      {PriorErrors::rewired, "rewired"},
                                                      {PriorErrors::operons, "operons"},
                                                      {PriorErrors::unseen, "unseen"}};

/// The content of an edge table's `weight` column.
enum class WeightColumn { none, signs, weights };

[[nodiscard]] Table make_simulated_edge_table(const std::vector<SimulatedEdge>& edges,
                                              const Names& tfs, const Names& genes,
                                              WeightColumn weight_column);

/// Corrupts `truth` as `request.true_share` and `request.ratio` specify.
/// @throws UsageError if `request.ratio` is malformed or cannot be met
[[nodiscard]] SimulatedNetwork draw_prior(const SimulatedNetwork& truth,
                                          const SimulateRequest& request, PriorErrors errors,
                                          Diagnostics& diagnostics, const RunContext& run);

struct PriorEdgeCounts {
  Index true_count = 0;
  Index false_count = 0;
};

/// Counts the true and false edges of `prior`, and sets them in `record`.
PriorEdgeCounts record_prior_edge_counts(const SimulatedNetwork& prior,
                                         const SimulatedNetwork& truth, Record& record);

/// `simulate` with `request.gold`: reads that network and returns it with a corrupted copy.
[[nodiscard]] Result corrupt_gold_standard(const SimulateRequest& request, const RunContext& run);

}  // namespace regwire
