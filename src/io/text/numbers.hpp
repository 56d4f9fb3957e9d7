#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/delimited_text_reader.hpp"

namespace regwire {

/// If the decimal mark is set, the other mark may group thousands. If not, a point is decimal.
using NumberStyle = std::optional<DecimalMark>;

/// True if `field` is empty or a missing-value token such as NA, null or #N/A.
[[nodiscard]] bool is_missing(std::string_view field);

/// True if `field` is a number with either decimal mark, and not a missing value.
[[nodiscard]] bool is_number(std::string_view field);

/// True if `field` is neither a number nor a missing value.
[[nodiscard]] bool is_text(std::string_view field);

/// True if `field` consists of one or more digits.
[[nodiscard]] bool is_unsigned_integer(std::string_view field);

/// Returns NaN for a missing value, and nothing for other text.
template <typename Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view field, NumberStyle style);

/// Returns 1 for TRUE and 0 for FALSE, as R, Python or JSON spell them.
[[nodiscard]] std::optional<float> parse_boolean(std::string_view field);

/// Parses consecutive unquoted, ungrouped numbers into `values`, up to the first other field.
/// @returns the number of fields consumed
[[nodiscard]] int read_unformatted_numbers(FieldTokenizer& tokenizer, NumberStyle style,
                                           std::span<float> values);

/// Parses `fields` into `values` up to the first that is not an ungrouped number, faster than
/// `parse_number` does.
/// @returns the number of fields parsed
template <typename Number>
[[nodiscard]] Index parse_unformatted_numbers(std::span<const std::string_view> fields,
                                              NumberStyle style, Number* values);

/// Infers the decimal mark from a sample of fields.
class DecimalMarkDetector {
 public:
  void add_field(std::string_view field);
  /// Returns nothing if no field determines the mark.
  [[nodiscard]] NumberStyle get_style() const;
  /// Returns a field such as "1,234" if it can be either 1234 or 1.234; otherwise an empty string.
  [[nodiscard]] std::string get_ambiguous_field(char separator) const;

 private:
  Index point_count_ = 0;
  Index comma_count_ = 0;
  bool has_integers_ = false;
  std::string ambiguous_point_field_;
  std::string ambiguous_comma_field_;
};

/// Returns `user_style` if it is set, and otherwise the style of `columns` in the first rows.
/// @param option_name the option that sets `user_style`, for the error message
/// @throws InputError if the decimal mark is ambiguous
[[nodiscard]] NumberStyle detect_number_style(const DelimitedTextReader& reader,
                                              const std::vector<int>& columns,
                                              NumberStyle user_style, std::string_view option_name);

/// Describes a `field` in `column` that could not be parsed as a number.
[[nodiscard]] std::string format_number_error(int column, const Names& header,
                                              std::string_view field);

}  // namespace regwire
