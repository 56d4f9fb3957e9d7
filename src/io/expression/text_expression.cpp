#include <algorithm>
#include <charconv>
#include <numeric>

#include <fmt/format.h>

#include "io/expression/expression_table.hpp"
#include "io/inapplicable_options.hpp"
#include "io/text/header_names.hpp"
#include "io/text/matrix_reader.hpp"
#include "io/text/table_bounds.hpp"

namespace regwire {
namespace {

std::string_view remove_leading_quote(std::string_view text) {
  return text.substr(text.starts_with('"') ? 1 : 0);
}

/// Restricts `reader` to the table of a GEO series matrix. Returns false for any other file.
bool select_geo_table(DelimitedTextReader& reader) {
  const std::string_view text = reader.remaining();
  const std::string_view start = remove_leading_quote(text);
  if (!start.starts_with("!Series_") && !start.starts_with("!series_")) return false;
  const std::size_t begin = text.find("!series_matrix_table_begin");
  const std::size_t end = text.rfind("!series_matrix_table_end");
  if (end == std::string_view::npos || begin > end) {
    reader.throw_error("this GEO series matrix has no complete table, so it is truncated");
  }
  reader.set_remaining(text.substr(begin, end - begin));
  reader.read_line();
  if (reader.peek_head().size() < 2) {
    reader.throw_error(
        "the table of this GEO series matrix is empty, as is usual for RNA-seq; use the counts "
        "among the series' supplementary files");
  }
  return true;
}

/// The counts on the second line of a GCT file.
struct GctShape {
  Index row_count = 0;
  Index sample_count = 0;
  Index row_annotation_count = 1;
  Index column_annotation_count = 0;
};

/// Returns an empty list if `line` has anything but non-negative integers and delimiters.
std::vector<Index> parse_gct_counts(std::string_view line) {
  constexpr std::size_t max_count = 4;
  std::vector<Index> counts;
  while (!line.empty() && counts.size() < max_count) {
    if (std::string_view("#\"\t\r ,;").contains(line.front())) {
      line.remove_prefix(1);
      continue;
    }
    int count = 0;
    const auto [end, error] = std::from_chars(line.begin(), line.end(), count);
    if (error != std::errc() || count < 0) return {};
    counts.push_back(count);
    line = {end, line.end()};
  }
  return counts;
}

/// Consumes the first two lines of a GCT file. Returns nothing for any other file.
std::optional<GctShape> read_gct_shape(DelimitedTextReader& reader) {
  const std::string_view version = remove_leading_quote(reader.remaining()).substr(0, 4);
  if (version != "#1.2" && version != "#1.3") return std::nullopt;
  reader.read_line();
  const std::string_view line = reader.read_line();
  const std::vector<Index> counts = parse_gct_counts(line);
  if (version == "#1.3" && counts.size() == 4) {
    return GctShape{counts[0], counts[1], counts[2], counts[3]};
  }
  if (counts.size() != 2) {
    reader.throw_error(line, fmt::format("expected the row and column counts of a GCT file, not {}",
                                         quote_for_message(line)));
  }
  return GctShape{counts[0], counts[1]};
}

/// @throws InputError if the table does not have `shape`
MatrixLayout read_gct_layout(DelimitedTextReader reader, const GctShape& shape,
                             const ExpressionReadOptions& options, const RunContext& run) {
  const Row header = reader.split_row(reader.read_row().value_or(""));
  for (Index row = 0; row < shape.column_annotation_count && reader.read_row();) ++row;
  const Index first_sample = 1 + shape.row_annotation_count;
  const Index sample_count = std::max<Index>(0, header.width() - first_sample);
  const Index row_count = count_rows(reader.split_into_blocks(reader.remaining().size() + 1, run));
  if (row_count != shape.row_count || sample_count != shape.sample_count || sample_count == 0) {
    reader.throw_error(fmt::format(
        "this GCT file declares {} rows and {} samples on line 2, but holds {} and {}; it is "
        "truncated, or that line must be corrected",
        shape.row_count, shape.sample_count, row_count, sample_count));
  }
  MatrixColumns columns{.header = reader.validate_names(header), .width = header.width()};
  if (!options.name_column.empty()) {
    // Only the columns before the samples have names.
    const Names name_headers(columns.header.begin(), columns.header.begin() + first_sample);
    columns.name_column = resolve_column(options.name_column, name_headers,
                                         static_cast<int>(first_sample), reader.path());
  }
  for (int column = 0; column < std::min<Index>(first_sample, max_text_column_count); ++column) {
    if (column != columns.name_column) columns.text_columns.push_back(column);
  }
  columns.value_columns.resize(sample_count);
  std::ranges::iota(columns.value_columns, static_cast<int>(first_sample));
  const NumberStyle style =
      detect_number_style(reader, columns.value_columns, options.text.decimal, "decimal");
  return {std::move(reader), std::move(columns), style};
}

std::string describe_layout(std::string_view format, const MatrixLayout& layout,
                            const Expression& expression) {
  const MatrixColumns& columns = layout.columns;
  return fmt::format("{}, {} x {} values{}, {}, {}", format, expression.genes.size(),
                     expression.samples.size(),
                     layout.number_style == DecimalMark::comma ? " with decimal commas" : "",
                     columns.header.empty() ? "no header" : "a header",
                     columns.name_column < 0
                         ? "no row names"
                         : "names in " + format_column_label(columns.name_column, columns.header));
}

}  // namespace

Expression read_text_expression(const std::string& path, const ExpressionReadOptions& options,
                                ReadLog& log, const RunContext& run) {
  DelimitedTextReader reader(path, log, run);
  const bool is_geo = select_geo_table(reader);
  const std::optional<GctShape> gct_shape = read_gct_shape(reader);
  detect_separator(reader, options.text.separator);
  MatrixReadOptions matrix_options{.text = options.text, .name_column = options.name_column};
  std::string format;  // Set if the format has its genes in rows.
  if (is_geo) {
    format = "GEO series matrix";
    matrix_options.text.header = Header::yes;
    if (options.name_column.empty()) matrix_options.name_column = "1";
  } else if (gct_shape) {
    format = "GCT file";
  } else if (const Row row = reader.split_row(*DelimitedTextReader(reader).read_row());
             row[0] == "Geneid" && row[1] == "Chr") {
    format = "featureCounts table";
  }
  reject_option(!format.empty() && options.text.header == Header::no, "header", "a " + format);
  const MatrixLayout layout = gct_shape ? read_gct_layout(reader, *gct_shape, options, run)
                                        : detect_matrix_layout(reader, matrix_options, log);
  MatrixReader matrix_reader(layout, run);
  matrix_reader.invalid_fields.emplace();
  Matrix values = matrix_reader.read_dense();
  Expression expression =
      interpret_table({.path = path,
                       .reader = &reader,
                       .columns = layout.columns,
                       .row_names = std::move(matrix_reader.row_names),
                       .text_fields = std::move(matrix_reader.text_fields),
                       .values = std::move(values),
                       .invalid_fields = std::move(*matrix_reader.invalid_fields)},
                      log);
  expression.orientation_known |= !format.empty();
  log.notes.insert(
      log.notes.begin(),
      describe_layout(format.empty() ? describe_separator(reader) : format, layout, expression));
  return expression;
}

}  // namespace regwire
