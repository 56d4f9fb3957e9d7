#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "io/expression/gene_names.hpp"
#include "io/hdf5/hdf5_formats.hpp"
#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Decodes references such as "&#252;", which loom 2 stores for every non-ASCII character.
std::string decode_character_references(const std::string& text) {
  constexpr std::string_view prefix = "&#";
  std::string decoded;
  for (std::string_view rest = text; !rest.empty();) {
    if (rest.starts_with(prefix)) {
      UChar32 code_point = 0;
      const auto [end, error] =
          std::from_chars(rest.begin() + prefix.size(), rest.end(), code_point);
      if (error == std::errc() && end != rest.end() && *end == ';' && code_point > 0 &&
          U_IS_UNICODE_CHAR(code_point)) {
        icu::UnicodeString(code_point).toUTF8String(decoded);
        rest = {end + 1, rest.end()};
        continue;
      }
    }
    decoded += rest.front();
    rest.remove_prefix(1);
  }
  return decoded;
}

/// Skips multi-dimensional attributes, such as embeddings.
Table read_loom_attributes(const Hdf5Node& group, Index length) {
  Table table;
  for (const std::string& name : group.list_members()) {
    const Hdf5Node node = group.open_member(name);
    if (!node.is_column(length)) continue;
    ColumnValues values = node.read_column();
    if (auto* text = std::get_if<TextColumn>(&values)) {
      std::ranges::transform(text->levels, text->levels.begin(), decode_character_references);
    }
    table.add(name, std::move(values));
  }
  return table;
}

Hdf5Node open_loom_matrix(const Hdf5Node& root, const std::string& layer) {
  if (layer.empty()) return root.open_member("matrix");
  const Names layers =
      root.has_member("layers") ? root.open_member("layers").list_members() : Names();
  return root.open_member("layers/" + layers[find_layer(layers, layer)]);
}

}  // namespace

Hdf5Expression open_loom(const Hdf5Node& root, const ExpressionReadOptions& options, ReadLog& log) {
  Hdf5Node matrix = open_loom_matrix(root, options.layer);
  const CellShape shape{matrix.get_shape(2)[0], matrix.get_shape(2)[1]};
  check_name_count(shape.gene_count, max_container_genes, "genes");
  check_name_count(shape.cell_count, max_container_cells, "cells");
  Expression metadata{
      .orientation_known = true,
      .sample_annotations = read_loom_attributes(root.open_member("col_attrs"), shape.cell_count),
      .gene_annotations = read_loom_attributes(root.open_member("row_attrs"), shape.gene_count)};
  // The attributes are named after the writer's index, so the standard names may be absent.
  const Table& genes = metadata.gene_annotations;
  int gene_column = find_named_column(genes, {"gene", "varnames"});
  if (gene_column < 0) gene_column = find_gene_name_column(genes);
  if (gene_column < 0) throw InputError("'row_attrs' has no list of gene names, such as 'Gene'");
  metadata.genes = genes.columns[gene_column].to_strings();
  metadata.index_name = genes.columns[gene_column].name;
  metadata.samples = extract_cell_names(metadata.sample_annotations, shape.cell_count);
  log.notes.push_back(fmt::format("{} of a loom file: {} genes x {} cells", matrix.name(),
                                  shape.gene_count, shape.cell_count));
  return {std::move(metadata), {std::move(matrix), MajorAxis::genes, shape}};
}

}  // namespace regwire
