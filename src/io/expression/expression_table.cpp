#include "io/expression/expression_table.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"
#include "io/expression/column_rules.hpp"
#include "io/expression/long_form.hpp"
#include "io/text/header_names.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Removes the rows in which HTSeq and STAR count unassigned reads. Returns whether there were any.
bool remove_summary_rows(ExpressionTable& table, ReadLog& log) {
  std::vector<int> retained_rows;
  Names removed_names;
  for (int row = 0; row < table.values.rows(); ++row) {
    if (is_one_of(table.row_names[row],
                  {"__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned",
                   "__alignment_not_unique", "no_feature", "ambiguous", "too_low_aQual",
                   "not_aligned", "alignment_not_unique", "N_unmapped", "N_multimapping",
                   "N_noFeature", "N_ambiguous"})) {
      removed_names.push_back(table.row_names[row]);
    } else {
      retained_rows.push_back(row);
    }
  }
  if (removed_names.empty()) return false;
  table.values = Matrix(table.values(retained_rows, Eigen::seqN(0, table.values.cols())));
  table.row_names = select_elements(table.row_names, retained_rows);
  for (Names& fields : table.text_fields) fields = select_elements(fields, retained_rows);
  log.notes.push_back(fmt::format("not read as genes: {}", fmt::join(removed_names, ", ")));
  return true;
}

/// Reduces `table` to its samples or contrasts, and returns what they are.
ContentHint select_samples(ExpressionTable& table, ReadLog& log) {
  // The rules assume one row per gene. In a wider table, the columns are genes or single cells.
  constexpr Index max_annotated_width = 32;
  if (table.values.cols() > std::max(table.values.rows(), max_annotated_width)) {
    return ContentHint::none;
  }
  const std::optional<LongForm> long_form = find_long_form(table);
  remove_annotation_columns(table, log);
  if (select_contrasts(table, log)) {
    table.check_values();
    if (long_form) pivot_contrasts(table, *long_form, log);
    return ContentHint::fold_changes;
  }
  const bool has_units = select_expression_unit(table, log);
  remove_total_columns(table, log);
  if (long_form && is_long_expression(table, *long_form)) {
    table.throw_error("the table has one row per gene and sample; pivot it to one row per gene");
  }
  return has_units ? ContentHint::abundances : ContentHint::none;
}

}  // namespace

std::string ExpressionTable::get_value_name(int index) const {
  return columns.get_name(columns.value_columns[index]);
}

std::string ExpressionTable::format_value_labels(const std::vector<int>& indices) const {
  constexpr std::size_t max_label_count = 12;
  Names labels;
  for (const int index : std::span(indices).first(std::min(max_label_count, indices.size()))) {
    labels.push_back(format_column_label(columns.value_columns[index], columns.header));
  }
  if (indices.size() > labels.size()) {
    labels.push_back(fmt::format("and {} more", indices.size() - labels.size()));
  }
  return fmt::to_string(fmt::join(labels, ", "));
}

void ExpressionTable::select_values(const std::vector<int>& indices) {
  if (std::ssize(indices) == values.cols()) return;
  values = Matrix(values(Eigen::seqN(0, values.rows()), indices));
  columns.value_columns = select_elements(columns.value_columns, indices);
}

void ExpressionTable::throw_error(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", path, message));
}

void ExpressionTable::check_values() const {
  const InvalidFields::value_type* first = nullptr;
  for (const auto& entry : invalid_fields) {
    if (std::ranges::binary_search(columns.value_columns, entry.first) &&
        (first == nullptr || entry.second.row < first->second.row)) {
      first = &entry;
    }
  }
  if (first == nullptr) return;
  const auto& [column, field] = *first;
  const std::string message = format_number_error(column, columns.header, field.text);
  if (reader != nullptr) reader->throw_error(field.line, message);
  throw InputError(fmt::format("{}, row {}: {}", path, field.row + 1, message));
}

Expression interpret_table(ExpressionTable table, ReadLog& log) {
  const MatrixColumns& columns = table.columns;
  if (columns.header.empty() && columns.name_column < 0) {
    table.throw_error(
        "the table has neither a header nor a column of names; if the first row or column has "
        "numeric names, set `header` or `name_column`");
  }
  select_unstranded_counts(table, log);
  const bool has_summary_rows = remove_summary_rows(table, log);
  if (table.row_names.empty()) table.throw_error("the table has no genes");
  ContentHint hint = select_samples(table, log);
  if (hint == ContentHint::none && has_summary_rows) hint = ContentHint::abundances;
  table.check_values();

  Expression expression{.genes = std::move(table.row_names),
                        .samples = columns.get_value_names(),
                        .values = std::move(table.values),
                        .orientation_known = hint != ContentHint::none,
                        .index_name = columns.get_name(columns.name_column),
                        .content_hint = hint};
  for (std::size_t index = 0; index < table.text_fields.size(); ++index) {
    expression.alternative_gene_names.push_back(
        {format_column_label(columns.text_columns[index], columns.header),
         std::move(table.text_fields[index])});
  }
  return expression;
}

}  // namespace regwire
