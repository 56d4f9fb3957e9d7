#include "io/text/matrix_layout.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text/header_names.hpp"
#include "io/text/table_bounds.hpp"

namespace regwire {
namespace {

/// Counts the title rows and short key-value rows above the header.
std::size_t count_preamble_rows(RowSpan head, char separator, const MatrixReadOptions& options) {
  constexpr int max_preamble_width = 4;
  const std::size_t title_count = count_title_rows(head);
  // One name above rows of a name and a number is R's header, which omits the first field.
  if (title_count > 0 && head[title_count].width() == 2 && is_number(head[title_count][1]) &&
      !is_index_header(head[title_count][0]) && !head[title_count - 1][0].contains(' ')) {
    return title_count - 1;
  }
  const int table_width = compute_median_width(head);
  for (std::size_t index = title_count; index + 1 < head.size(); ++index) {
    const int width = head[index].width();
    const Row& next_row = head[index + 1];
    const bool is_table_row =
        width == table_width || (width == table_width - 1 && is_number(next_row[width]));
    // A header whose last field is empty stands above row names in the last column.
    const bool has_unnamed_last_column = width == table_width - 1 &&
                                         std::ssize(head[index].fields) == table_width &&
                                         is_number(next_row[0]);
    if (is_table_row || has_unnamed_last_column || (width > max_preamble_width && separator != ' '))
      break;
    const bool has_header_width =
        next_row.width() == table_width || next_row.width() == table_width - 1;
    if (has_header_width && is_label(next_row[next_row.width() - 1], options)) return index + 1;
  }
  return title_count;
}

bool is_header_row(const Row& row, RowSpan data_rows, const MatrixReadOptions& options) {
  constexpr int min_time_point_count = 3;
  if (!data_rows.empty() && row.fields.size() + 1 == data_rows.front().fields.size()) return true;
  // "TF" is the gene transferrin, and a name of punctuation alone is not an empty field.
  const bool is_punctuation = !row[0].empty() && to_keyword(row[0]).empty();
  if (is_index_header(row[0]) && !is_punctuation && row[0] != "TF") return true;

  const std::vector<ColumnProfile> profiles = profile_columns(data_rows, row.width(), options);
  int label_count = 0;
  int number_count = 0;
  int increasing_integer_count = 0;
  bool has_integer_data = true;
  double previous_value = -1;
  for (int column = 1; column < row.width(); ++column) {
    if (profiles[column].is_text()) continue;
    has_integer_data &= profiles[column].integer_count == profiles[column].number_count;
    label_count += is_label(row[column], options) ? 1 : 0;
    if (!is_number(row[column])) continue;
    ++number_count;
    const double value = parse_number<double>(row[column], {}).value_or(-1);
    increasing_integer_count += is_unsigned_integer(row[column]) && value > previous_value ? 1 : 0;
    previous_value = value;
  }
  if (label_count > 0 && label_count >= number_count) return true;
  // Time points or sample numbers above non-integer values.
  return number_count >= min_time_point_count && increasing_integer_count == number_count &&
         !has_integer_data;
}

/// Consumes the header from `reader` and `head`. Returns an empty row if there is none.
Row read_matrix_header(DelimitedTextReader& reader, std::vector<Row>& head,
                       const MatrixReadOptions& options, ReadLog& log) {
  const std::optional<Header> user_header = options.text.header;
  if (head.empty() || user_header == Header::no) return {};
  skip_title_rows(reader, head, count_preamble_rows(head, reader.dialect.separator, options), log);
  Row first_row = head.front();
  if (user_header || is_header_row(first_row, RowSpan(head).subspan(1), options)) {
    reader.skip_past(first_row);
    head.erase(head.begin());
    return first_row;
  }
  const Row comment = reader.get_preceding_comment();
  const bool is_commented_header = comment.width() > 1 &&
                                   comment.fields.size() == first_row.fields.size() &&
                                   (reader.dialect.separator != ' ' || is_index_header(comment[0]));
  return is_commented_header ? comment : Row{};
}

/// Returns the number of columns, and resizes a non-empty `header` to it.
/// @param header_width the size of `header` without trailing empty names
int resolve_width(Names& header, int header_width, RowSpan head) {
  const int max_width = std::ranges::max_element(head, {}, &Row::width)->width();
  if (header.empty()) {
    const auto first_width = static_cast<int>(head.front().fields.size());
    return std::min(max_width, std::max(first_width, compute_median_width(head)));
  }
  const auto wider_row_count = std::ranges::count_if(head, [&](const Row& row) {
    return row.width() == header_width + 1 ||
           (std::ssize(row.fields) == header_width + 1 && max_width == header_width + 1);
  });
  const bool has_unnamed_last_labels =
      std::ssize(header) == header_width + 1 && is_typical_of(head, [&](const Row& row) {
        return !is_text(row[0]) && is_text(row[header_width]);
      });
  // R omits the header field of the row names.
  if (2 * wider_row_count > std::ssize(head) && !header.front().empty() &&
      !has_unnamed_last_labels) {
    header.insert(header.begin(), "");
    ++header_width;
  }
  header.resize(std::max(header_width, std::min(max_width, static_cast<int>(header.size()))));
  return static_cast<int>(header.size());
}

}  // namespace

MatrixLayout detect_matrix_layout(DelimitedTextReader reader, const MatrixReadOptions& options,
                                  ReadLog& log) {
  skip_footer_rows(reader, compute_median_width(reader.peek_head()), log);
  std::vector<Row> head = reader.peek_head();
  const Row header_row = read_matrix_header(reader, head, options, log);
  Names header = reader.validate_names(header_row);
  if (head.empty()) reader.throw_error("the file has a header, but no rows of data");
  const int width = resolve_width(header, header_row.width(), head);

  MatrixColumns columns =
      classify_columns(std::move(header), width, head, options, reader.path(), log);
  if (columns.value_columns.empty()) {
    reader.throw_error(head.front().text,
                       fmt::format("the row {} has no numbers when read as {}; if that is the "
                                   "wrong separator, set `{}separator`",
                                   quote_for_message(head.front().text), describe_separator(reader),
                                   options.option_prefix));
  }
  const NumberStyle style = detect_number_style(reader, columns.value_columns, options.text.decimal,
                                                options.option_prefix + "decimal");
  return {std::move(reader), std::move(columns), style, options.allows_booleans};
}

}  // namespace regwire
