#include "io/read_table.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/text/column_reader.hpp"
#include "io/text/header_names.hpp"
#include "io/text/matrix_reader.hpp"
#include "io/text/table_bounds.hpp"

namespace regwire {
namespace {

bool is_list_header(std::string_view field) {
  // "TF" is also the gene transferrin, but is far more often a header.
  return is_one_of(to_keyword(field), {"x", "v1", "id", "name", "names", "gene", "genes", "geneid",
                                       "genename", "symbol", "genesymbol", "tf", "tfs", "regulator",
                                       "regulators", "source", "transcriptionfactor"});
}

/// Returns the first column that is neither empty nor a row-number index.
std::size_t find_list_column(RowSpan head) {
  const Row& first_row = head.front();
  const Row& last_row = head.back();
  std::size_t column = 0;
  while (column + 1 < last_row.fields.size() && is_column_empty(head, column)) ++column;
  const bool is_unnamed =
      first_row[column].empty() || first_row.fields.size() + 1 == last_row.fields.size();
  const bool has_row_numbers =
      is_unnamed && is_number(last_row[column]) && !last_row[column + 1].empty();
  return has_row_numbers ? column + 1 : column;
}

/// True if the first row has merged cells above the column names in the second row.
bool has_spanning_header(RowSpan rows) {
  if (rows.size() < 3 || std::ranges::contains(rows[1].fields, "")) return false;
  bool has_gap = false;
  bool has_label_above_number = false;
  for (std::size_t column = 1; column < rows[1].fields.size(); ++column) {
    has_gap |= rows[0][column].empty();
    has_label_above_number |= is_text(rows[1][column]) && is_number(rows[2][column]);
  }
  return has_gap && has_label_above_number;
}

/// True if `head` starts with R's quoted header of one column, which omits the row names' field.
bool has_single_column_header(RowSpan head) {
  return head.size() > 1 && head[0].text.starts_with('"') && head[1].text.starts_with('"') &&
         head[0].fields.size() == 1 && head[1].fields.size() == 2 && !is_list_header(head[1][0]) &&
         !to_keyword(head[1][0]).starts_with("sample");
}

/// Consumes any title and the header from `reader` and `head`.
Row read_table_header(DelimitedTextReader& reader, std::vector<Row>& head, ReadLog& log) {
  if (Row comment = reader.get_preceding_comment();
      comment.width() > 1 && !comment.text.starts_with(' ') &&
      comment.fields.size() == head.front().fields.size()) {
    return comment;
  }
  std::size_t title_count = count_title_rows(head);
  if (title_count == 1 && has_single_column_header(head)) title_count = 0;
  if (has_spanning_header(RowSpan(head).subspan(title_count))) ++title_count;
  skip_title_rows(reader, head, title_count, log);
  Row header = head.front();
  reader.skip_past(header);
  head.erase(head.begin());
  return header;
}

Names read_name_file(const std::string& path, ReadLog& log) {
  DelimitedTextReader reader(path, log, RunContext({.threads = 1}));
  if (!reader.has_rows()) return {};
  detect_separator(reader, {});
  const std::vector<Row> head = reader.peek_head();
  Names names;
  if (head.size() == 1) {
    names = reader.validate_names(head.front());
  } else {
    const std::size_t column = find_list_column(head);
    // If few rows contain spaces, the spaces belong to a title and do not separate fields.
    if (compute_median_width(head) == 1 && reader.dialect.separator == ' ') {
      reader.dialect.separator = '\t';
    }
    while (const auto row = reader.read_row()) {
      names.push_back(reader.validate_name(reader.split_row(*row)[column], *row));
    }
  }
  std::erase(names, "");
  if (names.size() > 1 && is_list_header(names.front())) {
    log.notes.push_back(fmt::format("{} is read as a header", quote_for_message(names.front())));
    names.erase(names.begin());
  }
  return names;
}

DelimitedTextReader open_written_file(const std::string& path, const RunContext& run) {
  ReadLog unused_log;
  DelimitedTextReader reader(path, unused_log, run, /*is_literal=*/true);
  if (!reader.remaining().empty() && !reader.remaining().ends_with('\n')) {
    reader.throw_error("the file is truncated");
  }
  return reader;
}

}  // namespace

Table read_table(const TableInput& input, ReadLog& log) {
  if (input.data) return *input.data;
  const RunContext run({.threads = 1});
  DelimitedTextReader reader(input.path, log, run);
  detect_separator(reader, {});
  std::vector<Row> head = reader.peek_head();
  ColumnSelection selection{.header = reader.validate_names(read_table_header(reader, head, log))};
  Names& header = selection.header;
  if (compute_median_width(head) == std::ssize(header) + 1) header.insert(header.begin(), "");
  for (int column = 0; column < std::ssize(header); ++column) {
    if (header[column].empty() && is_column_empty(head, column)) continue;
    selection.schema.add(header[column], TextColumn{});
    selection.file_columns.push_back(column);
  }
  return read_columns(reader, selection, run);
}

Names read_names(const TableInput& input, ReadLog& log) {
  if (!input.data) return read_name_file(input.path, log);
  return input.data->columns.empty() ? Names() : input.data->columns.front().to_strings();
}

std::optional<std::vector<double>> parse_numbers(const Column& column) {
  std::vector<double> numbers(column.size());
  const auto* text = std::get_if<TextColumn>(&column.values);
  if (text == nullptr) {
    for (Index row = 0; row < column.size(); ++row) numbers[row] = column.number(row);
    return numbers;
  }
  DecimalMarkDetector detector;
  for (const std::string& level : text->levels) detector.add_field(trim_whitespace(level));
  std::vector<std::optional<double>> level_numbers;
  for (const std::string& level : text->levels) {
    level_numbers.push_back(parse_number<double>(trim_whitespace(level), detector.get_style()));
  }
  for (Index row = 0; row < column.size(); ++row) {
    const std::optional<double>& number = level_numbers[text->codes[row]];
    if (!number) return std::nullopt;
    numbers[row] = *number;
  }
  return numbers;
}

Table read_written_table(const std::string& path, const Table& schema, const RunContext& run) {
  DelimitedTextReader reader = open_written_file(path, run);
  if (schema.columns.empty()) return schema;
  const auto width = static_cast<int>(schema.columns.size());
  ColumnSelection selection{
      .schema = schema, .file_columns = make_index_range(width), .min_field_count = width};
  if (const auto header = reader.read_row()) selection.header = reader.split_row(*header).fields;
  if (std::ssize(selection.header) != width) {
    reader.throw_error(fmt::format("the file has {} columns, but was written with {}",
                                   selection.header.size(), width));
  }
  for (int column = 0; column < width; ++column) {
    selection.schema.columns[column].name = selection.header[column];
  }
  return read_columns(reader, selection, run);
}

LabelledMatrix read_written_matrix(const std::string& path, const RunContext& run) {
  MatrixLayout layout{.body = open_written_file(path, run)};
  const auto header = layout.body.read_row();
  if (!header) layout.body.throw_error("the file is empty");
  MatrixColumns& columns = layout.columns;
  columns.header = layout.body.split_row(*header).fields;
  columns.width = static_cast<int>(columns.header.size());
  columns.value_columns.resize(columns.width - 1);
  std::ranges::iota(columns.value_columns, 1);
  MatrixReader reader(layout, run);
  Matrix values = reader.read_dense();
  return {columns.header.front(), std::move(reader.row_names), columns.get_value_names(),
          std::move(values)};
}

}  // namespace regwire
