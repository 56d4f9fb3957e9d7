#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "io/inapplicable_options.hpp"
#include "io/network/edge_columns.hpp"
#include "io/network/layout_detection.hpp"
#include "io/network/regulon_table.hpp"
#include "io/network/sequence_files.hpp"
#include "io/text/numbers.hpp"
#include "io/text/table_bounds.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/io/network.hpp"

namespace regwire {
namespace {

/// An edge list without its source or target column would be read as a matrix of the TF "weight".
void check_not_partial_edge_list(const Names& header, const NetworkContext& context) {
  if (context.options.layout || header.empty()) return;
  const auto value_names = std::span(header).subspan(header.size() > 1 ? 1 : 0);
  if (!std::ranges::all_of(value_names, is_edge_value_header)) return;
  throw InputError(fmt::format(
      "{}: a network needs a column of regulators and one of targets, but this has only one before "
      "{}; if that is a regulator's name, set `{}` to matrix",
      context.path, quote_for_message(value_names.front()), context.get_option_name("layout")));
}

/// Consumes the header of an edge list from `reader`. Returns an empty row if there is none.
Row read_edge_header(DelimitedTextReader& reader, std::vector<Row> head,
                     std::optional<std::size_t> header_index, const NetworkContext& context) {
  const std::optional<Header> user_header = context.options.text.header;
  if (user_header == Header::no) return {};
  if (user_header || header_index || has_unrecognised_header(head)) {
    skip_title_rows(reader, head, header_index.value_or(0), context.log);
    reader.skip_past(head.front());
    return head.front();
  }
  const Row comment = reader.get_preceding_comment();
  const bool is_commented_header = comment.width() == compute_median_width(head) &&
                                   is_edge_header(comment.fields, context.options);
  return is_commented_header ? comment : Row{};
}

Network read_edge_file(DelimitedTextReader& reader, const Row& header_row,
                       const NetworkContext& context) {
  skip_footer_rows(reader, compute_median_width(reader.peek_head()), context.log);
  const std::vector<Row> head = reader.peek_head();
  Names header = reader.validate_names(header_row);
  if (header.empty()) return read_edge_list(reader, header, head, context);
  const auto has_row_number = [&](const Row& row) {
    return row.fields.size() == header.size() + 1 && is_number(row[0]) &&
           !row.fields.back().empty();
  };
  // With commas or spaces, additional fields may be parts of a number or a name, and are an error.
  const bool allows_unnamed_columns =
      reader.dialect.separator != ',' && reader.dialect.separator != ' ';
  if (is_typical_of(head, has_row_number)) {
    header.insert(header.begin(), "");
  } else if (allows_unnamed_columns && compute_median_width(head) > std::ssize(header)) {
    header.resize(compute_median_width(head));
  }
  return read_edge_list(reader, header, head, context);
}

/// False if an option sets the layout, or implies an edge list.
bool is_layout_open(const NetworkReadOptions& options) {
  return !options.layout && options.source_column.empty() && options.target_column.empty();
}

Network read_network_file(const std::string& path, const NetworkContext& context) {
  const NetworkReadOptions& options = context.options;
  DelimitedTextReader reader(path, context.log, context.run);
  reader.hash_starts_comment = true;
  detect_separator(reader, options.text.separator);
  if (!options.layout && has_extension(path, ".gmt"))
    return read_target_lists(reader, NetworkLayout::gmt, context);
  std::vector<Row> head = reader.peek_head();
  if (is_layout_open(options)) check_not_sequence_file(reader, head, context);
  if (const auto layout =
          is_layout_open(options) ? detect_regulon_layout(head, context) : std::nullopt) {
    reject_option(options.text.header &&
                      (options.text.header == Header::yes) != (layout->header_row_count > 0),
                  context.get_option_name("header"), "a table of regulons");
    if (layout->header_row_count > 0) reader.skip_past(head[layout->header_row_count - 1]);
    const auto read_row = [&] {
      return reader.read_row().transform(
          [&](std::string_view text) { return reader.split_row(text); });
    };
    return read_regulon_table(*layout, read_row, context);
  }
  const std::optional<std::size_t> header_index = find_edge_header(head, options);
  if (!header_index) {
    std::size_t title_count = count_title_rows(head);
    // One name above rows of a name and a number is the header of a matrix of one regulator.
    if (title_count > 0 &&
        is_network_matrix(head[title_count - 1].fields, RowSpan(head).subspan(title_count))) {
      --title_count;
    }
    skip_title_rows(reader, head, title_count, context.log);
  }

  std::optional<NetworkLayout> layout = options.layout;
  if (is_layout_open(options) && !header_index) {
    const bool is_matrix = options.text.header != Header::no &&
                           is_network_matrix(head[0].fields, RowSpan(head).subspan(1));
    layout = is_matrix ? NetworkLayout::matrix : detect_list_layout(head, context);
  }
  if (layout == NetworkLayout::matrix) {
    check_not_partial_edge_list(head[0].fields, context);
    return read_network_matrix(reader, context);
  }
  if (layout == NetworkLayout::gmt || layout == NetworkLayout::sif) {
    return read_target_lists(reader, *layout, context);
  }
  const Row header_row = read_edge_header(reader, std::move(head), header_index, context);
  return read_edge_file(reader, header_row, context);
}

Network read_network_table(const Table& table, const NetworkContext& context) {
  if (table.columns.size() < 2) {
    throw InputError(fmt::format("{}: a network needs at least two columns", context.path));
  }
  const std::optional<NetworkLayout> layout = context.options.layout;
  reject_text_options(context.options.text, "data in memory", context.get_option_name(""));
  reject_option(layout == NetworkLayout::gmt || layout == NetworkLayout::sif,
                context.get_option_name("layout"), "data in memory");
  const auto format_row = [&](Index index) {
    Row row;
    for (const Column& column : table.columns) row.fields.push_back(column.text(index));
    return row;
  };
  Names header;
  for (const Column& column : table.columns) header.push_back(column.name);
  std::vector<Row> rows{{.fields = header}};
  for (Index row = 0; row < table.rows() && !is_head_complete(row, row * header.size()); ++row) {
    rows.push_back(format_row(row));
  }
  if (const auto regulons =
          is_layout_open(context.options) ? detect_regulon_layout(rows, context) : std::nullopt) {
    Index next_row = 0;
    const auto read_row = [&] {
      return next_row < table.rows() ? std::optional(format_row(next_row++)) : std::nullopt;
    };
    return read_regulon_table(*regulons, read_row, context);
  }
  const RowSpan head = RowSpan(rows).subspan(1);
  if (layout ? layout == NetworkLayout::matrix
             : is_layout_open(context.options) && !is_edge_header(header, context.options) &&
                   is_network_matrix(header, head)) {
    check_not_partial_edge_list(header, context);
    return read_network_matrix(table, context);
  }
  return read_edge_list(table, header, head, context);
}

}  // namespace

double NetworkContext::compute_measured_fraction(RowSpan rows, int column) const {
  const auto count =
      std::ranges::count_if(rows, [&](const Row& row) { return is_measured(row[column]); });
  return static_cast<double>(count) / std::max<double>(1, std::ssize(rows));
}

void NetworkContext::reject_column_options(std::string_view input) const {
  const auto selects_column = [](const std::string& selector) {
    return !selector.empty() && selector != "none";
  };
  reject_option(!options.source_column.empty(), get_column_option_name("source"), input);
  reject_option(!options.target_column.empty(), get_column_option_name("target"), input);
  reject_option(selects_column(options.sign_column), get_column_option_name("sign"), input);
  reject_option(selects_column(options.confidence_column), get_column_option_name("confidence"),
                input);
}

std::string NetworkContext::get_option_name(std::string_view suffix) const {
  return fmt::format("{}_{}", options.input_option, suffix);
}

std::string NetworkContext::get_column_option_name(std::string_view role) const {
  const std::string name = fmt::format("{}_column", role);
  return options.input_option == "prior" ? name : get_option_name(name);
}

Network read_network(const TableInput& input, const NetworkReadOptions& options, const Names& genes,
                     ReadLog& log, const RunContext& run) {
  const NetworkContext context{input.path, options, genes, NameIndex(genes), log, run};
  return input.data ? read_network_table(*input.data, context)
                    : read_network_file(input.path, context);
}

}  // namespace regwire
