#pragma once

#include <string>

namespace regwire {

/// Rounds an estimated duration to "4 s", "12 min" or "1.5 h". The minimum is "1 s".
[[nodiscard]] std::string format_duration(double seconds);

}  // namespace regwire
