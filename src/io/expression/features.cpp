#include "io/expression/features.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"
#include "io/expression/cell_source.hpp"
#include "io/expression/gene_names.hpp"

namespace regwire {
namespace {

bool is_gene_feature_type(std::string_view type) {
  return is_one_of(to_keyword(type), {"", "geneexpression", "gex", "rna", "gene", "genes", "mrna"});
}

bool is_other_modality(std::string_view type) {
  return has_word(type, {"adt", "antibody", "protein", "prot", "hto", "atac", "peak", "peaks",
                         "crispr", "guide"}) &&
         !has_word(type, {"coding"});
}

/// Returns the column that gives each feature's modality, whatever it is called, or null.
const Column* find_feature_type_column(const Table& annotations) {
  constexpr std::size_t max_type_count = 12;
  for (const Column& column : annotations.columns) {
    const auto* types = std::get_if<TextColumn>(&column.values);
    if (types == nullptr || types->levels.size() > max_type_count) continue;
    const auto has_type = [&](auto predicate) {
      return std::ranges::any_of(types->levels, predicate);
    };
    // "RNA" and "gene" are also biotypes, so they need another modality beside them.
    if (has_type(
            [](auto& type) { return is_one_of(to_keyword(type), {"geneexpression", "gex"}); }) ||
        (has_type([](auto& type) { return !type.empty() && is_gene_feature_type(type); }) &&
         has_type(is_other_modality))) {
      return &column;
    }
  }
  return nullptr;
}

void select_rows_in_place(Matrix& values, const std::vector<int>& rows) {
  for (Index row = 0; row < std::ssize(rows); ++row) values.row(row) = values.row(rows[row]);
  values.conservativeResize(std::ssize(rows), Eigen::NoChange);
}

void select_rows_in_place(SparseSamples& values, const std::vector<int>& rows) {
  const std::vector<int> new_rows = invert_row_selection(rows, values.rows());
  values.makeCompressed();
  SparseSamples result(std::ssize(rows), values.cols());
  const int* offsets = values.outerIndexPtr();
  int* indices = values.innerIndexPtr();
  int entry_count = 0;
  for (Index cell = 0; cell < values.cols(); ++cell) {
    for (int entry = offsets[cell]; entry < offsets[cell + 1]; ++entry) {
      const int row = new_rows[indices[entry]];
      if (row < 0) continue;
      values.valuePtr()[entry_count] = values.valuePtr()[entry];
      indices[entry_count++] = row;
    }
    result.outerIndexPtr()[cell + 1] = entry_count;
  }
  result.data().swap(values.data());
  result.resizeNonZeros(entry_count);
  values = std::move(result);
}

void remove_other_features(Expression& expression, ReadLog& log) {
  Table& annotations = expression.gene_annotations;
  const std::vector<int> rows = find_gene_features(annotations);
  if (rows.empty()) return;
  std::set<std::string> other_types(std::from_range,
                                    find_feature_type_column(annotations)->to_strings());
  std::erase_if(other_types, is_gene_feature_type);
  log.notes.push_back(fmt::format("{} features that are not genes are excluded: {}",
                                  expression.genes.size() - rows.size(),
                                  fmt::join(other_types, ", ")));
  expression.genes = select_elements(expression.genes, rows);
  annotations = annotations.select_rows(rows);
  if (expression.cell_source) {
    expression.cell_source = select_source_rows(expression.cell_source, rows);
  } else {
    std::visit([&](auto& values) { select_rows_in_place(values, rows); }, expression.values);
  }
}

/// The index is the first column, unless the annotations include it under its name.
Names get_selected_names(const Expression& expression, const std::string& selector,
                         std::string_view path) {
  const Table& annotations = expression.gene_annotations;
  Names header;
  if (annotations.find(expression.index_name) == nullptr) {
    header.push_back(expression.index_name.empty() ? "_index" : expression.index_name);
  }
  const auto first_annotation = static_cast<int>(header.size());
  for (const Column& column : annotations.columns) header.push_back(column.name);
  const int column = resolve_column(selector, header, static_cast<int>(header.size()), path);
  return column < first_annotation ? expression.genes
                                   : annotations.columns[column - first_annotation].to_strings();
}

}  // namespace

std::vector<int> find_gene_features(const Table& gene_annotations) {
  const Column* types = find_feature_type_column(gene_annotations);
  std::vector<int> rows;
  for (int row = 0; types != nullptr && row < types->size(); ++row) {
    if (is_gene_feature_type(types->text(row))) rows.push_back(row);
  }
  if (std::ssize(rows) == gene_annotations.rows()) rows.clear();
  return rows;
}

void apply_gene_annotations(Expression& expression, const std::string& name_column,
                            std::string_view path, ReadLog& log) {
  remove_other_features(expression, log);
  if (name_column.empty()) {
    add_annotation_names(expression.gene_annotations, expression);
  } else {
    expression.genes = get_selected_names(expression, name_column, path);
  }
  expression.gene_annotations = {};
}

}  // namespace regwire
