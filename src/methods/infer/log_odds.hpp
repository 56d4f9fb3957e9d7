#pragma once

#include <cmath>

namespace regwire::inference {

template <typename Real>
[[nodiscard]] Real to_probability(Real log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

[[nodiscard]] inline double to_log_odds(double probability) {
  return std::log(probability / (1 - probability));
}

}  // namespace regwire::inference
