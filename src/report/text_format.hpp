#pragma once

#include <string>
#include <string_view>

#include "regwire/io/table.hpp"

namespace regwire::reporting {

/// "1,200".
[[nodiscard]] std::string group_thousands(Index count);

/// "1 gene", "1,200 genes". `count` is rounded, since a record returns its integers as doubles.
[[nodiscard]] std::string format_quantity(double count, std::string_view noun);

/// "25%", "2.5%": an integer from 10% up, else two significant digits.
[[nodiscard]] std::string format_fraction(double fraction);

/// "a, b and c".
[[nodiscard]] std::string join_with_and(const Names& items);

}  // namespace regwire::reporting
