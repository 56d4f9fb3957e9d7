#pragma once

#include <string>
#include <vector>

#include "regwire/run/result.hpp"

namespace regwire::reporting {

/// A partition of samples by one column of the table "samples".
struct Grouping {
  std::string name;
  Names groups;                    ///< In order of first appearance.
  std::vector<int> sample_groups;  ///< An index into `groups` for each sample, or -1.
};

/// Returns a grouping of `samples` for each annotation column of `result`, in column order.
[[nodiscard]] std::vector<Grouping> make_groupings(const Result& result, const Names& samples);

/// Returns the groupings that figures can show: those with 2 to 60 groups, some with several
/// samples. The column that `compare` tested comes first, then those that it would test by default.
[[nodiscard]] std::vector<Grouping> select_groupings(const Result& result, const Names& samples);

/// Statistics of each row of a matrix within each group, as rows x groups. They omit missing
/// values.
struct GroupMoments {
  MatrixD counts;
  MatrixD means;
  MatrixD squared_deviations;  ///< Summed, around `means`.
};

/// @param values variables x samples
/// @param sample_groups the group of each sample, in [0, `group_count`), or -1
[[nodiscard]] GroupMoments compute_group_moments(const Matrix& values,
                                                 const std::vector<int>& sample_groups,
                                                 Index group_count);

}  // namespace regwire::reporting
