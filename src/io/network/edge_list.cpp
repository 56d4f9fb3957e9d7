#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/network/build_network.hpp"
#include "io/network/edge_columns.hpp"
#include "io/network/edge_values.hpp"
#include "io/read_table.hpp"
#include "io/text/column_reader.hpp"
#include "io/text/header_names.hpp"
#include "io/text/name_encoder.hpp"
#include "io/text/table_bounds.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Supplies each column of `EdgeColumns` once, by its index in the file or table.
struct ColumnAccessor {
  std::function<TextColumn(int)> get_text;
  std::function<std::vector<double>(int)> get_numbers;
};

int to_sign(double value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

/// Applies `function` once per level, and returns its result for each row.
template <typename Function>
auto map_levels(const TextColumn& column, const Function& function) {
  std::vector<decltype(function(std::string()))> results;
  for (const std::string& level : column.levels) results.push_back(function(level));
  return select_elements(results, column.codes);
}

std::vector<int> read_signs(const EdgeColumns& columns, const ColumnAccessor& accessor,
                            ReadLog& log) {
  std::string invalid_example;
  bool is_dash_missing = false;
  const auto decode_sign = [&](const std::string& field) {
    if (is_dash_missing && field == "-") return 0;
    if (const auto sign = parse_sign(field)) return *sign;
    if (const auto number = parse_number_or_boolean(field)) return to_sign(*number);
    invalid_example = invalid_example.empty() ? field : std::min(invalid_example, field);
    return 0;
  };
  std::vector<int> signs;
  if (columns.sign >= 0) {
    const TextColumn column = accessor.get_text(columns.sign);
    // Among words such as "Activation", a dash without any plus sign is a placeholder.
    is_dash_missing = !std::ranges::contains(column.levels, "+") &&
                      std::ranges::any_of(column.levels, [](const std::string& level) {
                        return level != "-" && parse_sign(level).value_or(0) != 0;
                      });
    signs = map_levels(column, decode_sign);
  } else if (columns.stimulation >= 0) {
    signs = map_levels(accessor.get_text(columns.stimulation), decode_sign);
    std::ranges::transform(
        signs, map_levels(accessor.get_text(columns.inhibition), decode_sign), signs.begin(),
        [](int stimulation, int inhibition) { return to_sign(stimulation - inhibition); });
  } else if (columns.weight >= 0) {
    std::ranges::transform(accessor.get_numbers(columns.weight), std::back_inserter(signs),
                           to_sign);
    if (!std::ranges::contains(signs, -1)) signs.clear();
  }
  if (!invalid_example.empty()) {
    log.warnings.push_back(
        fmt::format("signs such as {} are read as unknown", quote_for_message(invalid_example)));
  }
  return signs;
}

std::vector<double> read_grades(const TextColumn& column, std::string_view column_label,
                                std::string_view path) {
  constexpr double ungraded_confidence = 0.2;  // The lowest grade, since the row is still an edge.
  const bool has_regulondb_letters =
      std::ranges::any_of(column.levels, [](auto& level) { return is_one_of(level, {"S", "W"}); });
  return map_levels(column, [&](const std::string& field) -> double {
    if (is_missing(field) || field == "?") return ungraded_confidence;
    if (const auto boolean = parse_boolean(field)) return *boolean;
    if (const auto grade = parse_grade(field, has_regulondb_letters)) return *grade;
    throw InputError(fmt::format(
        "{}: {} holds {}, which is not a confidence grade such as A to E, Strong or Weak", path,
        column_label, quote_for_message(field)));
  });
}

/// Sets `rows.meaning` and `rows.is_zero_an_edge` for a numeric value column.
void resolve_value_meaning(const EdgeColumns& columns, const NetworkContext& context,
                           EdgeRows& rows) {
  rows.meaning = columns.meaning ? *columns.meaning : detect_value_meaning(rows.values, true);
  if (rows.meaning == ValueMeaning::scores) {
    // A network with measured genes is a prior, whose signs must not depend on its row order.
    const bool is_sorted_prior = !columns.meaning && !context.genes.empty();
    const bool are_signs =
        !context.options.values && std::ranges::all_of(rows.values, [](double value) {
          return std::isnan(value) || value == 0 || std::abs(value) == 1;
        });
    if (is_sorted_prior || are_signs) rows.meaning = ValueMeaning::weights;
  }
  if (rows.meaning == ValueMeaning::scores) {
    // Between negative and positive scores, 0 is an ordinary score.
    rows.is_zero_an_edge |=
        std::ranges::any_of(rows.values, [](double value) { return value < 0; });
  } else if (rows.meaning == ValueMeaning::ranks) {
    // A single 0 is the first of zero-based ranks.
    rows.is_zero_an_edge |= std::ranges::count(rows.values, 0.0) == 1;
  }
}

std::string describe_columns(const EdgeColumns& columns, const EdgeRows& rows,
                             const Names& header) {
  std::string text = fmt::format("edge list, regulators in {}, targets in {}",
                                 format_column_label(columns.source, header),
                                 format_column_label(columns.target, header));
  for (const int column : {columns.sign, columns.stimulation, columns.weight}) {
    if (rows.signs.empty() || column < 0) continue;
    text += ", signs in " + format_column_label(column, header);
    break;
  }
  if (columns.value >= 0) {
    text += fmt::format(", {} in {}",
                        columns.is_value_a_grade ? "grades" : describe_value_meaning(rows.meaning),
                        format_column_label(columns.value, header));
  }
  return text;
}

Network build_from_columns(const EdgeColumns& columns, const ColumnAccessor& accessor,
                           const Names& header, std::string_view note_prefix,
                           const NetworkContext& context) {
  EdgeRows rows{accessor.get_text(columns.source), accessor.get_text(columns.target)};
  rows.signs = read_signs(columns, accessor, context.log);
  // If every row has a rank, every row is an edge.
  rows.is_zero_an_edge = columns.has_ranks && columns.meaning != ValueMeaning::ranks;
  if (columns.is_value_a_grade) {
    rows.values = read_grades(accessor.get_text(columns.value),
                              format_column_label(columns.value, header), context.path);
  } else if (columns.value >= 0) {
    rows.values = accessor.get_numbers(columns.value);
    resolve_value_meaning(columns, context, rows);
  }
  context.log.notes.push_back(
      fmt::format("{}{}", note_prefix, describe_columns(columns, rows, header)));
  Network network = build_network(std::move(rows), context);
  network.has_ranks = columns.has_ranks;
  network.direction_stated = columns.direction_stated;
  return network;
}

ColumnSelection select_file_columns(const EdgeColumns& columns, const DelimitedTextReader& body,
                                    const Names& header, const NetworkContext& context) {
  ColumnSelection selection{.header = header};
  std::vector<int> numeric_columns;
  const auto add_column = [&](int column, bool is_numeric, bool is_required) {
    if (column < 0) return;
    if (std::ranges::contains(selection.file_columns, column)) {
      body.throw_error(format_column_label(column, header) + " cannot have two roles");
    }
    selection.file_columns.push_back(column);
    selection.schema.add("", is_numeric ? std::vector<double>{} : ColumnValues(TextColumn{}));
    if (is_numeric) numeric_columns.push_back(column);
    if (is_required) selection.min_field_count = std::max(selection.min_field_count, column + 1);
  };
  for (const int column : {columns.source, columns.target}) add_column(column, false, true);
  add_column(columns.value, !columns.is_value_a_grade, !columns.is_value_a_grade);
  if (columns.sign < 0 && columns.stimulation < 0) add_column(columns.weight, true, true);
  for (const int column : {columns.sign, columns.stimulation, columns.inhibition}) {
    add_column(column, false, false);
  }
  selection.number_style = detect_number_style(body, numeric_columns, context.options.text.decimal,
                                               context.get_option_name("decimal"));
  return selection;
}

}  // namespace

TextColumn to_name_column(const Column& column) {
  NameEncoder encoder;
  std::vector<int> codes;
  if (const auto* text = std::get_if<TextColumn>(&column.values)) {
    codes = map_levels(*text, [&](const std::string& level) { return encoder.encode_name(level); });
  } else {
    for (Index row = 0; row < column.size(); ++row) {
      codes.push_back(encoder.encode_name(std::isnan(column.number(row)) ? "" : column.text(row)));
    }
  }
  return {encoder.release_names(), std::move(codes)};
}

std::vector<double> to_number_column(const Column& column, std::string_view path) {
  if (auto numbers = parse_numbers(column)) return std::move(*numbers);
  std::vector<double> numbers;
  for (Index row = 0; row < column.size(); ++row) {
    const std::optional<double> number = parse_number_or_boolean(column.text(row));
    if (!number) {
      throw InputError(fmt::format("{}, row {}: the column {} holds {}, which is not a number",
                                   path, row + 1, quote_for_message(column.name),
                                   quote_for_message(column.text(row))));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

Network read_edge_list(const DelimitedTextReader& body, const Names& header, RowSpan head,
                       const NetworkContext& context) {
  const EdgeColumns columns = find_edge_columns(header, head, context);
  const ColumnSelection selection = select_file_columns(columns, body, header, context);
  Table table = read_columns(body, selection, context.run);
  const auto get_values = [&](int column) -> ColumnValues& {
    const std::vector<int>& file_columns = selection.file_columns;
    return table.columns[std::ranges::find(file_columns, column) - file_columns.begin()].values;
  };
  const ColumnAccessor accessor{
      [&](int column) { return std::get<TextColumn>(std::move(get_values(column))); },
      [&](int column) { return std::get<std::vector<double>>(std::move(get_values(column))); }};
  return build_from_columns(columns, accessor, header, describe_separator(body) + " ", context);
}

Network read_edge_list(const Table& table, const Names& header, RowSpan head,
                       const NetworkContext& context) {
  const ColumnAccessor accessor{
      [&](int column) { return to_name_column(table.columns[column]); },
      [&](int column) { return to_number_column(table.columns[column], context.path); }};
  return build_from_columns(find_edge_columns(header, head, context), accessor, header, "",
                            context);
}

}  // namespace regwire
