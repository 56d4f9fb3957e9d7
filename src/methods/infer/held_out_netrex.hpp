#pragma once

#include "methods/infer/labels.hpp"

namespace regwire::inference {

/// NetREX activities fitted without one fold of rows.
struct HeldOutActivities {
  Matrix activities;  ///< TFs x components, with rows of unit length.
  Matrix gram;        ///< TFs x TFs.
};

/// @return one fit for each value of `get_row_fold`
[[nodiscard]] std::vector<HeldOutActivities> fit_held_out_activities(const Matrix& profiles,
                                                                     const Labels& labels,
                                                                     const RunContext& run);

/// Converts a gene's `correlations` with each activity into partial correlations, given the
/// activities of its other `prior_tfs`.
void convert_to_partial_correlations(const Matrix& gram, std::span<const int> prior_tfs,
                                     Eigen::Map<Vector> correlations);

}  // namespace regwire::inference
