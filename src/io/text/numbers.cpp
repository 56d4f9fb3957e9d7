#include "io/text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/text/header_names.hpp"

namespace regwire {
namespace {

char get_decimal_character(NumberStyle style) { return style == DecimalMark::comma ? ',' : '.'; }

/// Returns the length of the number at the start of `text`, or 0. Overflow gives infinity.
template <typename Number>
std::size_t parse_number_prefix(std::string_view text, char decimal_mark, Number& value) {
  const auto [end, error] = fast_float::from_chars_advanced(
      text.data(), text.data() + text.size(), value,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return error == std::errc::invalid_argument ? 0 : end - text.data();
}

/// Removes `mark` if it separates groups of three digits, as in 1,234,567.
void remove_group_marks(std::string& text, std::string_view mark) {
  constexpr std::size_t group_size = 3;
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  const auto find_digits_end = [&](std::size_t index) {
    return std::min(text.size(), text.find_first_not_of("0123456789", index));
  };
  std::size_t end = find_digits_end(start);
  if (end == start || end > start + group_size || text[start] == '0') return;
  std::string digits = text.substr(0, end);
  while (text.compare(end, mark.size(), mark) == 0) {
    const std::size_t group_start = end + mark.size();
    end = find_digits_end(group_start);
    if (end != group_start + group_size) return;
    digits += text.substr(group_start, group_size);
  }
  text = digits + text.substr(end);
}

/// Removes a plus sign and digit grouping, and replaces U+2212 with a hyphen.
std::string remove_number_formatting(std::string_view field, NumberStyle style) {
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  std::string text(field);
  if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  if (style) remove_group_marks(text, style == DecimalMark::comma ? "." : ",");
  for (const std::string_view mark : {" ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
    remove_group_marks(text, mark);
  }
  return text;
}

}  // namespace

bool is_missing(std::string_view field) {
  constexpr std::size_t max_token_length = 8;
  if (field.size() > max_token_length || (!field.empty() && is_digit(field.front()))) return false;
  return is_one_of(to_lower_case(field), {"", "na", "nan", "n/a", "<na>", "null", "none", "#n/a",
                                          "#nv", "#div/0!", "#num!", "#value!"});
}

bool is_number(std::string_view field) { return !is_missing(field) && !is_text(field); }

bool is_text(std::string_view field) {
  return !parse_number<double>(field, DecimalMark::point) &&
         !parse_number<double>(field, DecimalMark::comma);
}

bool is_unsigned_integer(std::string_view field) {
  return !field.empty() && std::ranges::all_of(field, is_digit);
}

template <typename Number>
std::optional<Number> parse_number(std::string_view field, NumberStyle style) {
  constexpr std::size_t max_formatted_length = 400;
  const char decimal_mark = get_decimal_character(style);
  Number value = 0;
  if (!field.empty() && parse_number_prefix(field, decimal_mark, value) == field.size()) {
    return value;
  }
  if (is_missing(field)) return std::numeric_limits<Number>::quiet_NaN();
  if (field.size() > max_formatted_length || std::ranges::none_of(field, is_digit)) {
    return std::nullopt;
  }
  const std::string text = remove_number_formatting(field, style);
  if (parse_number_prefix(text, decimal_mark, value) == text.size()) return value;
  return std::nullopt;
}

template std::optional<float> parse_number(std::string_view, NumberStyle);
template std::optional<double> parse_number(std::string_view, NumberStyle);

std::optional<float> parse_boolean(std::string_view field) {
  if (is_one_of(field, {"TRUE", "True", "true"})) return 1.0F;
  if (is_one_of(field, {"FALSE", "False", "false"})) return 0.0F;
  return std::nullopt;
}

// Inlining the parser into this loop reads a matrix about a third faster.
[[gnu::flatten]] int read_unformatted_numbers(FieldTokenizer& tokenizer, NumberStyle style,
                                              std::span<float> values) {
  const char decimal_mark = get_decimal_character(style);
  if (decimal_mark == tokenizer.separator()) return 0;
  int count = 0;
  for (; count < std::ssize(values); ++count) {
    const std::size_t length =
        parse_number_prefix(tokenizer.remaining(), decimal_mark, values[count]);
    if (length == 0 || !tokenizer.skip_field(length)) break;
  }
  return count;
}

template <typename Number>
[[gnu::flatten]] Index parse_unformatted_numbers(std::span<const std::string_view> fields,
                                                 NumberStyle style, Number* values) {
  const char decimal_mark = get_decimal_character(style);
  Index count = 0;
  while (count < std::ssize(fields) && !fields[count].empty() &&
         parse_number_prefix(fields[count], decimal_mark, values[count]) == fields[count].size()) {
    ++count;
  }
  return count;
}

template Index parse_unformatted_numbers(std::span<const std::string_view>, NumberStyle, float*);
template Index parse_unformatted_numbers(std::span<const std::string_view>, NumberStyle, double*);

void DecimalMarkDetector::add_field(std::string_view field) {
  if (field.find_first_of(".,") == std::string_view::npos) {
    has_integers_ |= is_number(field);
    return;
  }
  const bool allows_point = parse_number<double>(field, DecimalMark::point).has_value();
  const bool allows_comma = parse_number<double>(field, DecimalMark::comma).has_value();
  if (allows_point && allows_comma) {
    (field.contains(',') ? ambiguous_comma_field_ : ambiguous_point_field_) = field;
  } else {
    point_count_ += allows_point ? 1 : 0;
    comma_count_ += allows_comma ? 1 : 0;
  }
}

NumberStyle DecimalMarkDetector::get_style() const {
  if (point_count_ + comma_count_ > 0) {
    return comma_count_ > point_count_ ? DecimalMark::comma : DecimalMark::point;
  }
  // Counts would not all have four to six digits, so the three digits are decimals.
  if (!ambiguous_comma_field_.empty() && !has_integers_) return DecimalMark::comma;
  return std::nullopt;
}

std::string DecimalMarkDetector::get_ambiguous_field(char separator) const {
  if (point_count_ + comma_count_ > 0 || !has_integers_) return {};
  if (!ambiguous_comma_field_.empty()) return ambiguous_comma_field_;
  return separator == ';' ? ambiguous_point_field_ : std::string();
}

NumberStyle detect_number_style(const DelimitedTextReader& reader, const std::vector<int>& columns,
                                NumberStyle user_style, std::string_view option_name) {
  constexpr Index min_field_count = 500;
  constexpr Index max_field_count = 20'000;  // Sampled only while the style is undetermined.
  if (user_style || columns.empty()) return user_style;
  DecimalMarkDetector detector;
  DelimitedTextReader lookahead = reader;
  for (Index field_count = 0;
       field_count < (detector.get_style() ? min_field_count : max_field_count);
       field_count += std::ssize(columns)) {
    const auto text = lookahead.read_row();
    if (!text) break;
    const Row row = lookahead.split_row(*text);
    for (const int column : columns) detector.add_field(row[column]);
  }
  const std::string field = detector.get_ambiguous_field(reader.dialect.separator);
  if (!field.empty()) {
    reader.throw_error(fmt::format(
        "{} may have a decimal mark or a thousands separator; set `{}` to point or comma",
        quote_for_message(field), option_name));
  }
  return detector.get_style();
}

std::string format_number_error(int column, const Names& header, std::string_view field) {
  return fmt::format(
      "{} holds {}, which {}", format_column_label(column, header), quote_for_message(field),
      is_number(field) ? "has a different decimal mark from the other numbers"
                       : "is not a number; correct it, or write NA if it is missing");
}

}  // namespace regwire
