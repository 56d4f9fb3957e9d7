#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

struct Neighbor {
  int row = 0;
  float cosine = 0;
};

/// One list per query, in descending order of cosine.
using NeighborLists = std::vector<std::vector<Neighbor>>;

struct NeighborOptions {
  Index count = 64;  ///< The maximum length of a list.
  /// A larger pool is searched through an inverted file (IVF) index, which compares a query with
  /// about this many candidates. The time then grows linearly with the number of rows.
  Index exact_limit = 10000;
};

/// For each row of `points`, its nearest other rows with a positive cosine. Deterministic.
/// @param points rows of unit length
/// @param pool the rows that can be neighbours
[[nodiscard]] NeighborLists find_nearest_neighbors(const Matrix& points,
                                                   const std::vector<int>& pool,
                                                   const RunContext& run,
                                                   const NeighborOptions& options = {});

/// The neighbours of groups of rows, selected from their members' lists without a second search.
/// @param row_groups the group of each row of `lists`
/// @param group_points one row of unit length per group
[[nodiscard]] NeighborLists merge_neighbor_lists(const NeighborLists& lists,
                                                 const std::vector<int>& row_groups,
                                                 const Matrix& group_points, const RunContext& run,
                                                 const NeighborOptions& options = {});

}  // namespace regwire
