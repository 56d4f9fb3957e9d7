#include "io/expression/long_form.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/limits.hpp"
#include "io/text/header_names.hpp"

namespace regwire {
namespace {

struct KeyColumn {
  int column;  ///< In the file.
  TextColumn values;

  [[nodiscard]] Index level_count() const { return std::ssize(values.levels); }
};

std::vector<KeyColumn> encode_text_columns(const ExpressionTable& table) {
  std::vector<KeyColumn> keys;
  if (table.columns.name_column >= 0) {
    keys.emplace_back(table.columns.name_column, TextColumn::from_strings(table.row_names));
  }
  for (const auto& [column, fields] :
       std::views::zip(table.columns.text_columns, table.text_fields)) {
    keys.emplace_back(column, TextColumn::from_strings(fields));
  }
  return keys;
}

/// Returns the columns with few distinct values: text, pairs of adjacent text columns (the two
/// conditions of a contrast), and integers such as cluster numbers and time points.
std::vector<KeyColumn> list_group_candidates(const ExpressionTable& table,
                                             const std::vector<KeyColumn>& text_columns) {
  constexpr float max_group_number = 10'000;  // Spares the encoding of columns of counts.
  const Index row_count = table.values.rows();
  const auto has_few_levels = [&](const KeyColumn& key) {
    return key.level_count() >= 2 && 2 * key.level_count() <= row_count;
  };
  std::vector<KeyColumn> candidates(std::from_range,
                                    text_columns | std::views::filter(has_few_levels));
  for (Index index = 1, count = std::ssize(candidates); index < count; ++index) {
    if (candidates[index - 1].column + 1 != candidates[index].column) continue;
    Names pairs;
    for (Index row = 0; row < row_count; ++row) {
      pairs.push_back(candidates[index - 1].values[row] + " " + candidates[index].values[row]);
    }
    candidates.push_back({candidates[index].column, TextColumn::from_strings(pairs)});
  }
  for (int index = 0; index < table.values.cols(); ++index) {
    const auto values = table.values.col(index);
    if ((values.array() != values.array().round() || values.array() > max_group_number).any())
      continue;
    const Column column{.values = std::vector<float>(values.begin(), values.end())};
    KeyColumn key{table.columns.value_columns[index],
                  TextColumn::from_strings(column.to_strings())};
    if (has_few_levels(key)) candidates.push_back(std::move(key));
  }
  return candidates;
}

bool has_unique_pairs(const KeyColumn& genes, const KeyColumn& groups) {
  std::vector<std::pair<int, int>> pairs(std::from_range,
                                         std::views::zip(genes.values.codes, groups.values.codes));
  std::ranges::sort(pairs);
  return std::ranges::adjacent_find(pairs) == pairs.end();
}

bool has_many_repeats(const KeyColumn& genes) {
  constexpr double max_distinct_fraction = 0.9;  // A few symbols repeat in any table.
  return genes.level_count() <= max_distinct_fraction * std::ssize(genes.values.codes);
}

bool has_contrast_name(std::string_view name) {
  return has_word(name, {"cluster", "contrast", "comparison"});
}

bool is_key_pair(const KeyColumn& genes, const KeyColumn& groups, std::string_view group_name) {
  if (genes.column == groups.column || genes.level_count() < groups.level_count()) return false;
  // Codes are in order of first appearance, so they ascend if each group's rows are consecutive.
  const bool is_contiguous = std::ranges::is_sorted(groups.values.codes);
  const bool is_complete =
      genes.level_count() * groups.level_count() == std::ssize(genes.values.codes);
  const bool is_plausible =
      has_many_repeats(genes)
          ? is_contiguous || is_complete || has_contrast_name(group_name) ||
                has_word(group_name, {"group", "sample", "condition", "celltype"})
          : is_contiguous && has_contrast_name(group_name);
  return is_plausible && has_unique_pairs(genes, groups);
}

}  // namespace

std::optional<LongForm> find_long_form(const ExpressionTable& table) {
  constexpr Index max_value_count = 16;
  if (table.values.cols() > max_value_count) return std::nullopt;
  std::vector<KeyColumn> text_columns = encode_text_columns(table);
  if (std::ranges::none_of(text_columns, has_many_repeats) &&
      std::ranges::none_of(table.columns.header, has_contrast_name)) {
    return std::nullopt;
  }
  const std::vector<KeyColumn> group_candidates = list_group_candidates(table, text_columns);
  // R makes repeated row names unique, so the true gene names are the key with the fewest levels.
  std::ranges::stable_sort(text_columns, {}, &KeyColumn::level_count);
  for (const KeyColumn& genes : text_columns) {
    for (const KeyColumn& groups : group_candidates) {
      if (!is_key_pair(genes, groups, table.columns.get_name(groups.column))) continue;
      return LongForm{genes.column, groups.column, genes.values, groups.values};
    }
  }
  return std::nullopt;
}

bool is_long_expression(const ExpressionTable& table, const LongForm& keys) {
  constexpr Index max_statistic_count = 3;  // Such as a mean, its error and a replicate count.
  const Index value_count =
      table.values.cols() - std::ranges::count(table.columns.value_columns, keys.group_column);
  const bool is_complete =
      keys.genes.levels.size() * keys.groups.levels.size() == keys.genes.size();
  return 2 * keys.genes.levels.size() <= keys.genes.size() &&
         (value_count == 1 || (is_complete && value_count <= max_statistic_count));
}

void pivot_contrasts(ExpressionTable& table, const LongForm& keys, ReadLog& log) {
  const Index gene_count = std::ssize(keys.genes.levels);
  const Index group_count = std::ssize(keys.groups.levels);
  const Index value_count = table.values.cols();
  check_dense_size(table.path, gene_count, group_count * value_count);
  log.notes.push_back(fmt::format(
      "one row per gene and contrast: {} gives the genes and {} gives {} contrasts; a gene that a "
      "contrast does not list has a fold change of 0",
      format_column_label(keys.gene_column, table.columns.header),
      format_column_label(keys.group_column, table.columns.header), group_count));

  Matrix values = Matrix::Zero(gene_count, group_count * value_count);
  std::vector<int> source_rows(gene_count);
  for (int row = 0; row < table.values.rows(); ++row) {
    const int gene = keys.genes.codes[row];
    values.row(gene).segment(keys.groups.codes[row] * value_count, value_count) =
        table.values.row(row);
    source_rows[gene] = row;
  }
  for (Names& fields : table.text_fields) fields = select_elements(fields, source_rows);

  // The new columns are appended to the header, so that the text columns keep their labels.
  const Names value_names = table.columns.get_value_names();
  MatrixColumns& columns = table.columns;
  columns.header.resize(columns.width);
  columns.name_column = keys.gene_column;
  columns.value_columns.clear();
  for (const std::string& group : keys.groups.levels) {
    for (const std::string& name : value_names) {
      columns.value_columns.push_back(columns.width++);
      columns.header.push_back(value_count == 1 ? group : fmt::format("{} {}", group, name));
    }
  }
  table.row_names = keys.genes.levels;
  table.values = std::move(values);
}

}  // namespace regwire
