#include "report/text_format.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace regwire::reporting {

std::string group_thousands(Index count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_quantity(double count, std::string_view noun) {
  return fmt::format("{} {}{}", group_thousands(std::lround(count)), noun, count == 1 ? "" : "s");
}

std::string format_fraction(double fraction) {
  const double percent = 100 * fraction;
  return std::abs(percent) >= 10 ? fmt::format("{:.0f}%", percent)
                                 : fmt::format("{:.2g}%", percent);
}

std::string join_with_and(const Names& items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

}  // namespace regwire::reporting
