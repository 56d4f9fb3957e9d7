#pragma once

#include <string>

namespace regwire {

/// Three decimals, or two significant digits for a magnitude below 0.01; "undefined" for NaN.
[[nodiscard]] std::string format_metric(double value);

/// 10^-`score` with three significant digits, even below the range of `double`.
[[nodiscard]] std::string format_p_value_from_score(double score);

}  // namespace regwire
