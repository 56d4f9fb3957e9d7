#pragma once

#include <string>

#include "regwire/core/types.hpp"

namespace regwire {

/// The first `max_count` names, for a message: "A, B, C and 4 more".
[[nodiscard]] std::string format_name_list(const Names& names, std::size_t max_count = 5);

}  // namespace regwire
