#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "io/inapplicable_options.hpp"
#include "io/network/build_network.hpp"
#include "io/network/edge_values.hpp"
#include "io/text/header_names.hpp"
#include "io/text/matrix_reader.hpp"
#include "io/text/table_bounds.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// The entries of a matrix that may be edges. Each axis has all its names as levels.
struct MatrixEntries {
  std::string index_name;
  TextColumn rows{};
  TextColumn columns{};
  std::vector<double> values{};

  void add_entry(int row, int column, double value) {
    rows.codes.push_back(row);
    columns.codes.push_back(column);
    values.push_back(value);
  }
};

bool may_be_edge(double value, const NetworkReadOptions& options) {
  return !std::isnan(value) && (value != 0 || options.values == ValueMeaning::p_values);
}

Index count_used_levels(const TextColumn& axis) {
  std::vector<bool> is_used(axis.levels.size());
  for (const int code : axis.codes) is_used[code] = true;
  return std::ranges::count(is_used, true);
}

/// Decides for a square matrix whose names give no evidence.
bool has_targets_in_square_rows(const MatrixEntries& entries, const NetworkContext& context) {
  // In a table of all genes, only the TFs have outgoing edges.
  const Index used_row_count = count_used_levels(entries.rows);
  const Index used_column_count = count_used_levels(entries.columns);
  if (2 * std::min(used_row_count, used_column_count) <=
      std::max(used_row_count, used_column_count)) {
    return used_row_count >= used_column_count;
  }
  if (!std::ranges::is_permutation(entries.rows.levels, entries.columns.levels)) return true;
  throw InputError(
      fmt::format("{}: the matrix has the same names on both axes, so either may be the targets; "
                  "set `{}`, or use an edge list",
                  context.path, context.get_option_name("orientation")));
}

bool has_targets_in_rows(const MatrixEntries& entries, const NetworkContext& context) {
  constexpr double min_match_fraction = 0.25;  // Of the shorter axis.
  if (context.options.orientation) return context.options.orientation == Orientation::genes_in_rows;
  if (entries.index_name == peak_gene_column) return true;
  // TFs are genes too, so both axes may match. The targets are the axis with more measured genes.
  const auto is_measured = [&](const std::string& name) { return context.is_measured(name); };
  const Index row_count = std::ssize(entries.rows.levels);
  const Index column_count = std::ssize(entries.columns.levels);
  const Index row_matches = std::ranges::count_if(entries.rows.levels, is_measured);
  const Index column_matches = std::ranges::count_if(entries.columns.levels, is_measured);
  const bool has_many_matches = std::max(row_matches, column_matches) >=
                                min_match_fraction * std::min(row_count, column_count);
  if (has_many_matches && std::min(row_matches, column_matches) == 0) return row_matches > 0;
  const std::string keyword = to_keyword(entries.index_name);
  if (is_one_of(keyword, {"tf", "tfs", "source", "regulator"})) return false;
  if (is_one_of(keyword, {"target", "targets"})) return true;
  if (has_many_matches && row_matches != column_matches) return row_matches > column_matches;
  if (row_count != column_count) return row_count > column_count;
  return has_targets_in_square_rows(entries, context);
}

Network build_from_entries(MatrixEntries entries, std::string_view note_prefix,
                           const NetworkContext& context) {
  context.reject_column_options("a matrix");
  const bool are_rows_targets = has_targets_in_rows(entries, context);
  if (are_rows_targets) std::swap(entries.rows, entries.columns);
  // `to_name_column` merges the rows or columns that have the same name.
  EdgeRows rows{.sources = to_name_column({.values = std::move(entries.rows)}),
                .targets = to_name_column({.values = std::move(entries.columns)}),
                .values = std::move(entries.values)};
  rows.meaning =
      context.options.values ? *context.options.values : detect_value_meaning(rows.values, false);
  context.log.notes.push_back(fmt::format("{}matrix of {}, with targets in {} and regulators in {}",
                                          note_prefix, describe_value_meaning(rows.meaning),
                                          are_rows_targets ? "rows" : "columns",
                                          are_rows_targets ? "columns" : "rows"));
  Network network = build_network(std::move(rows), context);
  network.direction_stated = context.options.orientation.has_value();
  return network;
}

}  // namespace

Network read_network_matrix(const DelimitedTextReader& reader, const NetworkContext& context) {
  MatrixReadOptions options{.text = context.options.text,
                            .option_prefix = context.get_option_name(""),
                            .allows_booleans = true};
  reject_option(options.text.header == Header::no, context.get_option_name("header"), "a matrix");
  options.text.header = Header::yes;
  if (std::ranges::contains(reader.peek_head().front().fields, peak_gene_column)) {
    options.name_column = peak_gene_column;
  }
  const MatrixLayout layout = detect_matrix_layout(reader, options, context.log);
  const MatrixColumns& columns = layout.columns;
  if (columns.name_column < 0) reader.throw_error("a matrix needs names in its first column");
  MatrixReader matrix_reader(layout, context.run);
  std::vector<std::vector<Triplet>> blocks(matrix_reader.block_count());
  matrix_reader.read_rows([&](Index block, Index row, std::span<const float> values) {
    for (Index column = 0; column < std::ssize(values); ++column) {
      if (may_be_edge(values[column], context.options)) {
        blocks[block].emplace_back(row, column, values[column]);
      }
    }
  });

  MatrixEntries entries{.index_name = columns.get_name(columns.name_column),
                        .rows = {.levels = std::move(matrix_reader.row_names)},
                        .columns = {.levels = columns.get_value_names()}};
  for (std::vector<Triplet>& block : blocks) {
    for (const Triplet& entry : std::exchange(block, {})) {
      entries.add_entry(entry.row(), entry.col(), entry.value());
    }
  }
  return build_from_entries(std::move(entries), describe_separator(reader) + " ", context);
}

Network read_network_matrix(const Table& table, const NetworkContext& context) {
  const Column* names = table.find(peak_gene_column);
  if (names == nullptr) names = table.columns.data();
  MatrixEntries entries{.index_name = names->name, .rows = {.levels = names->to_strings()}};
  for (const Column& column : std::span(names + 1, table.columns.data() + table.columns.size())) {
    const std::vector<double> values = to_number_column(column, context.path);
    for (int row = 0; row < std::ssize(values); ++row) {
      if (!may_be_edge(values[row], context.options)) continue;
      entries.add_entry(row, static_cast<int>(entries.columns.levels.size()), values[row]);
    }
    entries.columns.levels.push_back(column.name);
  }
  return build_from_entries(std::move(entries), "", context);
}

}  // namespace regwire
