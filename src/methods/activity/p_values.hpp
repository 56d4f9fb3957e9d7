#pragma once

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// The two-sided p-value of each of `t_values`.
[[nodiscard]] Matrix compute_t_p_values(const Matrix& t_values, double degrees_of_freedom,
                                        const RunContext& run);

/// Benjamini and Hochberg's adjustment within each column. A NaN does not count as a test.
[[nodiscard]] Matrix adjust_column_p_values(const Matrix& p_values, const RunContext& run);

}  // namespace regwire
