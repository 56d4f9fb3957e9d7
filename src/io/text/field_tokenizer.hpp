#pragma once

#include <string>
#include <string_view>

namespace regwire {

struct Dialect {
  char separator = '\t';  ///< A space matches any run of spaces and tabs.
  char line_end = '\n';
  /// For files that regwire wrote: fields are not trimmed, and there are no comments.
  bool is_literal = false;
};

/// Removes leading and trailing whitespace, including no-break spaces.
[[nodiscard]] std::string_view trim_whitespace(std::string_view text);

/// Iterates over the fields of one row.
class FieldTokenizer {
 public:
  FieldTokenizer(std::string_view row, const Dialect& dialect)
      : remaining_(row), dialect_(dialect) {
    if (dialect_.separator == ' ') skip_whitespace();
  }

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] char separator() const { return dialect_.separator; }
  /// The text from the next field on, for callers that parse a number in place.
  [[nodiscard]] std::string_view remaining() const { return remaining_; }

  /// True if `field` was unescaped into a buffer that the next `read_field` overwrites.
  [[nodiscard]] bool owns_field(std::string_view field) const {
    return !unescaped_.empty() && field.contains('"');
  }

  /// Returns the next field, unquoted and trimmed, or an empty one after the last.
  std::string_view read_field() {
    if (dialect_.separator == ' ') return read_quoted_or_padded_field();
    const std::string_view field = remaining_.substr(0, remaining_.find(dialect_.separator));
    if (field.empty() || !is_ordinary(field.front()) || !is_ordinary(field.back())) {
      return read_quoted_or_padded_field();
    }
    advance_past(field.size());
    return field;
  }

  /// Skips the next field if it is exactly `length` bytes long, and returns whether it is.
  bool skip_field(std::size_t length) {
    if (length < remaining_.size() && remaining_[length] != dialect_.separator) return false;
    advance_past(length);
    if (dialect_.separator == ' ') skip_whitespace();
    return true;
  }

 private:
  /// False for whitespace, quotes and non-ASCII bytes, which may belong to a no-break space.
  static bool is_ordinary(char c) { return static_cast<signed char>(c) > '"'; }

  /// Skips a field of `length` bytes and its separator.
  void advance_past(std::size_t length) {
    is_done_ = length == remaining_.size();
    remaining_.remove_prefix(is_done_ ? length : length + 1);
  }

  void skip_whitespace();
  std::string_view read_quoted_or_padded_field();
  std::string_view unescape_quotes(std::string_view text);

  std::string_view remaining_;
  Dialect dialect_;
  bool is_done_ = false;
  std::string unescaped_;
};

/// Returns the length of the first row of `text`. A quoted line break does not end the row.
[[nodiscard]] std::size_t find_row_end(std::string_view text, const Dialect& dialect);

}  // namespace regwire
