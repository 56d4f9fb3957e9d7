#include "evaluation/format.hpp"

#include <cmath>

#include <fmt/format.h>

namespace regwire {

std::string format_metric(double value) {
  if (std::isnan(value)) return "undefined";
  const bool is_small = value != 0 && std::abs(value) < 0.01;
  return is_small ? fmt::format("{:.2g}", value) : fmt::format("{:.3f}", value);
}

std::string format_p_value_from_score(double score) {
  constexpr double max_representable_score = 300;
  if (!(score > max_representable_score)) return fmt::format("{:.3g}", std::pow(10, -score));
  // Shifting the exponent into range and back lets the formatter round the mantissa.
  const double shift = std::floor(score) - 1;
  const std::string shifted = fmt::format("{:.2e}", std::pow(10, shift - score));
  const std::size_t exponent_offset = shifted.find('e');
  return fmt::format("{}e{:.0f}", shifted.substr(0, exponent_offset),
                     std::stod(shifted.substr(exponent_offset + 1)) - shift);
}

}  // namespace regwire
