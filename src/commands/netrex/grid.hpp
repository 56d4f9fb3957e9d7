#pragma once

#include <array>

#include "regwire/workflow/commands/netrex.hpp"

namespace regwire {

/// The upper bound of the option `total`.
inline constexpr double max_total_ratio = 1000;

struct GridParameter {
  const char* name;
  double NetrexGridPoint::* field;
};

inline constexpr std::array<GridParameter, 7> grid_parameters{{
    {"keep", &NetrexGridPoint::keep},
    {"total", &NetrexGridPoint::total},
    {"edge_price", &NetrexGridPoint::edge_price},
    {"change_price", &NetrexGridPoint::change_price},
    {"graph_weight", &NetrexGridPoint::graph_weight},
    {"strength_ridge", &NetrexGridPoint::strength_ridge},
    {"activity_ridge", &NetrexGridPoint::activity_ridge},
}};

/// One point for the prices of `settings`, or one for each pair of `total` and `keep`.
[[nodiscard]] NetrexGrid make_untuned_grid(const NetrexSettings& settings);

/// @throws UsageError if the option `search` is malformed or has too many points
void validate_search(const NetrexRequest& request);

/// The product of `untuned` and the axes of `search`. Without `search`, default axes are used for
/// the options that `request` leaves unset.
[[nodiscard]] NetrexGrid make_coarse_grid(const NetrexRequest& request, const NetrexGrid& untuned);

/// The points of `centres` and their near neighbours.
[[nodiscard]] NetrexGrid make_fine_grid(const NetrexGrid& centres);

/// `base`, with the values of `point`.
[[nodiscard]] NetrexSetting to_setting(const NetrexGridPoint& point, const NetrexSettings& base,
                                       Index prior_edge_count);

}  // namespace regwire
