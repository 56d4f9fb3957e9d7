#pragma once

#include <vector>

#include "commands/common/loaded_run.hpp"

namespace regwire {

/// One target's term in a TF's activity.
struct Contribution {
  int gene = 0;
  double coefficient = 0;
  double expression_change = 0;
  double value = 0;
};

/// Decomposes a weighted sum of one TF's activities by target, in gene order.
/// @param tf a row of `loaded.activities`
/// @param sample_weights one for each sample of the dataset
/// @throws InputError if the run is of a screen, and the dataset does not have exactly its samples
[[nodiscard]] std::vector<Contribution> compute_contributions(const LoadedRun& loaded, int tf,
                                                              const VectorD& sample_weights,
                                                              const RunContext& run);

/// The activity of `tf` in each sample of the dataset; 0 where the run has none.
[[nodiscard]] VectorD get_sample_activities(const LoadedRun& loaded, int tf);

/// For each sample of the dataset, 1 if the run has it and otherwise 0.
[[nodiscard]] VectorD make_run_indicator(const LoadedRun& loaded);

}  // namespace regwire
