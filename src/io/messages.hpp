#pragma once

#include <string>
#include <string_view>

#include "regwire/io/table.hpp"

namespace regwire {

/// Returns `text` in single quotes, truncated, and with control characters escaped.
[[nodiscard]] std::string quote_for_message(std::string_view text);

/// Returns a label such as "column 3 ('weight')" for the zero-based `column`. `header` may be
/// empty.
[[nodiscard]] std::string format_column_label(int column, const Names& header);

}  // namespace regwire
