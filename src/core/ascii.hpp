#pragma once

#include <string>
#include <string_view>

// Unlike <cctype>, these are independent of the locale, which a host process may change.
namespace regwire {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
[[nodiscard]] constexpr bool is_letter_or_digit(char c) {
  return is_digit(c) || is_upper(c) || is_lower(c);
}

[[nodiscard]] inline std::string to_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace regwire
