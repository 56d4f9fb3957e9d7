#include "io/text/table_bounds.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "io/text/header_names.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

struct SeparatorDescription {
  Separator separator;
  char character;
  std::string_view name;
};

/// In order of preference.
constexpr std::array<SeparatorDescription, 5> separators{{{Separator::tab, '\t', "tab"},
                                                          {Separator::semicolon, ';', "semicolon"},
                                                          {Separator::comma, ',', "comma"},
                                                          {Separator::bar, '|', "bar"},
                                                          {Separator::space, ' ', "space"}}};

/// Skips comments and blank lines. Returns the separator of Excel's line `sep=;` if there is one.
std::optional<char> skip_preamble(DelimitedTextReader& reader) {
  constexpr std::string_view declaration = "sep=";
  std::optional<char> separator;
  for (DelimitedTextReader lookahead = reader; !lookahead.remaining().empty(); reader = lookahead) {
    std::string_view line = lookahead.read_line();
    if (line.starts_with('"')) line.remove_prefix(1);
    if (line.starts_with(declaration) && line.size() > declaration.size() &&
        std::ranges::contains(separators, line[declaration.size()],
                              &SeparatorDescription::character)) {
      separator = line[declaration.size()];
    } else if (!line.starts_with('#') && !trim_whitespace(line).empty()) {
      break;
    }
  }
  return separator;
}

/// Returns the fraction of the first rows that `separator` splits into the modal number of fields,
/// adjusted for how often the character occurs within fields.
double score_separator(DelimitedTextReader reader, char separator) {
  constexpr double decisive_score = 2;
  constexpr double space_weight = 0.6;  // Spaces also occur in names and titles, and after commas.
  reader.dialect.separator = separator;
  const std::vector<Row> head = reader.peek_head();
  std::map<std::size_t, int> row_counts_by_width;
  int split_row_count = 0;
  int modal_row_count = 0;
  for (const Row& row : head) {
    if (row.fields.size() < 2) continue;
    ++split_row_count;
    modal_row_count = std::max(modal_row_count, ++row_counts_by_width[row.fields.size()]);
  }
  if (split_row_count == 0) return 0;
  // Tabs never occur in names, and the rows of a GMT file differ in length.
  if (separator == '\t' && 3 * split_row_count >= std::ssize(head)) return decisive_score;
  const bool has_short_header = head.size() > 1 &&
                                head[0].fields.size() + 1 == head[1].fields.size() &&
                                row_counts_by_width[head[1].fields.size()] == modal_row_count;
  if (has_short_header) ++modal_row_count;
  const double fraction = static_cast<double>(modal_row_count) / static_cast<double>(head.size());
  return separator == ' ' ? space_weight * fraction : fraction;
}

/// True if the first field that a semicolon ends is typically several comma-separated fields: then
/// the semicolons separate the items of a list within one field.
bool has_semicolon_lists(DelimitedTextReader reader) {
  reader.dialect.separator = ';';
  const std::vector<Row> head = reader.peek_head();
  return is_typical_of(head, [](const Row& row) {
    return !row.text.starts_with(fmt::format("\"{}\"", row[0])) && row[0].contains(',') &&
           is_text(row[0]);
  });
}

char select_separator(const DelimitedTextReader& reader) {
  // Decimal commas split rows consistently too, so a later candidate needs a clearly higher score.
  constexpr double min_score_ratio = 1.25;
  char best_separator = '\t';
  double best_score = 0;
  for (const SeparatorDescription& candidate : separators) {
    if (best_score >= 1) break;
    const double score = score_separator(reader, candidate.character);
    if (score > min_score_ratio * best_score) {
      best_score = score;
      best_separator = candidate.character;
    }
  }
  if (best_separator == ';' && has_semicolon_lists(reader) &&
      score_separator(reader, ',') >= best_score) {
    return ',';
  }
  return best_separator;
}

/// True if `row`, below a table of `width` columns, is free text.
bool is_footnote(const Row& row, int width) {
  if (row.width() != 1 || row[0].ends_with('"')) return false;
  // One word may be a truncated row, and `width` words may be a row typed with spaces.
  const auto word_count = 1 + std::ranges::count(row[0], ' ');
  return (word_count > 1 && word_count != width) || to_keyword(row[0]).empty();
}

}  // namespace

void detect_separator(DelimitedTextReader& reader, std::optional<Separator> user_separator) {
  std::optional<char> separator = skip_preamble(reader);
  if (user_separator) {
    separator =
        std::ranges::find(separators, *user_separator, &SeparatorDescription::separator)->character;
  }
  reader.dialect.separator = separator ? *separator : select_separator(reader);
  if (!reader.has_rows()) reader.throw_error("the file has no rows of data");
}

std::string describe_separator(const DelimitedTextReader& reader) {
  return fmt::format("{}-separated", std::ranges::find(separators, reader.dialect.separator,
                                                       &SeparatorDescription::character)
                                         ->name);
}

int compute_median_width(RowSpan rows) {
  std::vector<int> widths;
  for (const Row& row : rows) widths.push_back(row.width());
  std::ranges::sort(widths);
  return widths.empty() ? 0 : widths[widths.size() / 2];
}

std::size_t count_title_rows(RowSpan head) {
  // In a table of two columns, a row with only its second field is a header.
  const bool allows_indented_title = compute_median_width(head) > 2;
  const auto first_table_row = std::ranges::find_if(head, [&](const Row& row) {
    const auto non_empty_count = std::ssize(row.fields) - std::ranges::count(row.fields, "");
    return row.width() > 1 && (non_empty_count > 1 || !allows_indented_title);
  });
  return first_table_row == head.end() ? 0 : first_table_row - head.begin();
}

void skip_title_rows(DelimitedTextReader& reader, std::vector<Row>& head, std::size_t row_count,
                     ReadLog& log) {
  if (row_count == 0) return;
  log.notes.push_back(fmt::format("skipped {} above the table, starting with {}",
                                  row_count == 1 ? "1 row" : fmt::format("{} rows", row_count),
                                  quote_for_message(trim_whitespace(head.front().text))));
  reader.skip_past(head[row_count - 1]);
  head.erase(head.begin(), head.begin() + static_cast<std::ptrdiff_t>(row_count));
}

void skip_footer_rows(DelimitedTextReader& reader, int width, ReadLog& log) {
  constexpr int max_footer_row_count = 10;
  const std::string padding = std::string("\r\n \t") + reader.dialect.separator;
  for (int row_count = 0; row_count < max_footer_row_count && width > 1; ++row_count) {
    const std::string_view text = reader.remaining();
    const std::size_t last = text.find_last_not_of(padding);
    const std::size_t line_break = text.rfind(reader.dialect.line_end, last);
    if (last == std::string_view::npos || line_break == std::string_view::npos) return;
    const Row row = reader.split_row(text.substr(line_break + 1, last - line_break));
    if (!is_footnote(row, width) && !is_total_label(row[0])) return;
    if (!row[0].starts_with('#')) {
      log.notes.push_back(
          fmt::format("skipped the row {} below the table", quote_for_message(row[0])));
    }
    reader.set_remaining(text.substr(0, line_break + 1));
  }
}

}  // namespace regwire
