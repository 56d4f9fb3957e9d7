#pragma once

#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

// Each function returns one value per row of `edges`, a run's edge table in rank order. A missing
// number counts as 0.

/// The signed `weight` column, or the importances if there is none.
[[nodiscard]] std::vector<float> compute_export_weights(const Table& edges);

/// Non-negative and non-increasing, because other tools sort by the value or by its magnitude.
[[nodiscard]] std::vector<float> compute_export_importances(const Table& edges);

/// 1, -1, or 0 if the sign is unknown.
[[nodiscard]] std::vector<float> compute_export_signs(const Table& edges);

/// In [0, 1] and non-increasing.
[[nodiscard]] std::vector<float> compute_export_likelihoods(const Table& edges);

}  // namespace regwire
