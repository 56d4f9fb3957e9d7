#include "io/messages.hpp"

#include <fmt/format.h>

namespace regwire {

std::string quote_for_message(std::string_view text) {
  constexpr std::size_t max_length = 60;
  constexpr std::size_t max_continuation_bytes = 3;
  std::string quoted = "'";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_continuation_byte = (byte & 0xC0) == 0x80;
    if (quoted.size() > max_length + (is_continuation_byte ? max_continuation_bytes : 0)) {
      return quoted + "...'";
    }
    quoted += byte < ' ' ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return quoted + "'";
}

std::string format_column_label(int column, const Names& header) {
  if (column >= std::ssize(header) || header[column].empty()) {
    return fmt::format("column {}", column + 1);
  }
  return fmt::format("column {} ({})", column + 1, quote_for_message(header[column]));
}

}  // namespace regwire
