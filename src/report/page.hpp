#pragma once

#include <string_view>

namespace regwire::reporting {

/// Returns the report's HTML with its style sheet and script, but without data. See assets.cmake.
[[nodiscard]] std::string_view get_page_template();

}  // namespace regwire::reporting
