#include "io/text/field_tokenizer.hpp"

#include <algorithm>

namespace regwire {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_whitespace(char c) { return c == ' ' || c == '\t' || c == '\r'; }

bool is_field_terminator(char c, const Dialect& dialect) {
  return c == dialect.separator || c == dialect.line_end || (dialect.separator == ' ' && c == '\t');
}

/// Returns the first index from `index` on that is not whitespace around a quoted field.
std::size_t skip_padding(std::string_view text, std::size_t index, const Dialect& dialect) {
  while (index < text.size() && is_whitespace(text[index]) &&
         !is_field_terminator(text[index], dialect)) {
    ++index;
  }
  return index;
}

bool is_field_end(std::string_view text, std::size_t index, const Dialect& dialect) {
  index = skip_padding(text, index, dialect);
  return index == text.size() || is_field_terminator(text[index], dialect);
}

/// Returns `npos` if the quote at `opening_quote` is a literal character of an unquoted field.
std::size_t find_closing_quote(std::string_view text, std::size_t opening_quote,
                               const Dialect& dialect) {
  for (std::size_t index = text.find('"', opening_quote + 1); index != npos;
       index = text.find('"', index + 1)) {
    const bool is_doubled = index + 1 < text.size() && text[index + 1] == '"';
    // R's write.table escapes a quote with a backslash; other programs double it.
    const bool follows_backslash = !dialect.is_literal && text[index - 1] == '\\';
    if (is_doubled) {
      ++index;
      if (follows_backslash && is_field_end(text, index + 1, dialect)) return index;
    } else if (is_field_end(text, index + 1, dialect)) {
      return index;
    } else if (!follows_backslash) {
      break;
    }
  }
  return npos;
}

struct FieldBounds {
  std::size_t opening_quote = npos;
  std::size_t closing_quote = npos;  ///< `npos` if the field is not quoted.
  std::size_t end = 0;
};

FieldBounds find_first_field(std::string_view text, const Dialect& dialect) {
  FieldBounds bounds;
  if (const std::size_t start = skip_padding(text, 0, dialect);
      start < text.size() && text[start] == '"') {
    bounds.opening_quote = start;
    bounds.closing_quote = find_closing_quote(text, start, dialect);
    if (bounds.closing_quote != npos) bounds.end = bounds.closing_quote;
  }
  while (bounds.end < text.size() && !is_field_terminator(text[bounds.end], dialect)) ++bounds.end;
  return bounds;
}

}  // namespace

std::string_view trim_whitespace(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (std::size_t previous_size = 0; !text.empty() && previous_size != text.size();) {
    previous_size = text.size();
    if (is_whitespace(text.front())) text.remove_prefix(1);
    if (!text.empty() && is_whitespace(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

void FieldTokenizer::skip_whitespace() {
  while (!remaining_.empty() && is_whitespace(remaining_.front())) remaining_.remove_prefix(1);
  is_done_ = remaining_.empty();
}

std::string_view FieldTokenizer::read_quoted_or_padded_field() {
  const auto [opening_quote, closing_quote, end] = find_first_field(remaining_, dialect_);
  const std::string_view field = closing_quote == npos
                                     ? remaining_.substr(0, end)
                                     : unescape_quotes(remaining_.substr(
                                           opening_quote + 1, closing_quote - opening_quote - 1));
  advance_past(end);
  if (dialect_.separator == ' ') skip_whitespace();
  return dialect_.is_literal ? field : trim_whitespace(field);
}

std::string_view FieldTokenizer::unescape_quotes(std::string_view text) {
  if (!text.contains('"')) return text;
  unescaped_.clear();
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::string_view suffix = text.substr(index);
    const bool is_backslash_escape =
        !dialect_.is_literal && suffix.starts_with(R"(\")") && !suffix.starts_with(R"(\"")");
    if (is_backslash_escape || suffix.starts_with(R"("")")) ++index;
    unescaped_ += text[index];
  }
  return unescaped_;
}

std::size_t find_row_end(std::string_view text, const Dialect& dialect) {
  const std::string_view line = text.substr(0, text.find(dialect.line_end));
  if (!line.contains('"') || std::ranges::count(line, '"') % 2 == 0) return line.size();
  for (std::size_t index = 0;; ++index) {
    index += find_first_field(text.substr(index), dialect).end;
    if (index == text.size() || text[index] == dialect.line_end) return index;
  }
}

}  // namespace regwire
