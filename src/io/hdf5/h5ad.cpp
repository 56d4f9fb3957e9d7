#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/hdf5/anndata_frame.hpp"
#include "io/hdf5/hdf5_formats.hpp"
#include "io/limits.hpp"
#include "io/text/header_names.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Validates the encoding and the shape attribute of a sparse `matrix`.
MajorAxis read_major_axis(const Hdf5Node& matrix, CellShape shape) {
  if (!matrix.is_group()) return MajorAxis::cells;
  Names encoding = matrix.read_text_attribute("encoding-type");
  std::vector<std::int64_t> stored_shape = matrix.read_integer_attribute("shape");
  if (encoding.empty()) encoding = matrix.read_text_attribute("h5sparse_format");
  if (stored_shape.empty()) stored_shape = matrix.read_integer_attribute("h5sparse_shape");
  const std::string format = encoding.empty() ? "" : encoding.front().substr(0, 3);
  if (format != "csr" && format != "csc") {
    throw InputError(fmt::format("'{}' is neither a dense nor a CSR or CSC matrix", matrix.name()));
  }
  if (stored_shape != std::vector<std::int64_t>{shape.cell_count, shape.gene_count}) {
    throw InputError(fmt::format("'{}' declares the shape {}, but {} cells and {} genes are named",
                                 matrix.name(), fmt::join(stored_shape, " x "), shape.cell_count,
                                 shape.gene_count));
  }
  return format == "csr" ? MajorAxis::cells : MajorAxis::genes;
}

struct MatrixLocation {
  std::string matrix_path;
  std::string var_path = "var";
};

MatrixLocation locate_matrix(const Hdf5Node& root, const ExpressionReadOptions& options) {
  const auto [layers, layer_paths] = list_anndata_mapping(root, "layers");
  if (options.use_raw) {
    if (root.has_member("raw") && root.open_member("raw").has_member("X"))
      return {"raw/X", "raw/var"};
    if (root.has_member("raw.X")) return {"raw.X", "raw.var"};
    throw InputError("`use_raw` is set, but the file has no raw matrix; " +
                     describe_layers(layers));
  }
  if (!options.layer.empty()) return {layer_paths[find_layer(layers, options.layer)]};
  if (!root.has_member("X") ||
      root.open_member("X").read_text_attribute("encoding-type") == Names{"null"}) {
    throw InputError("the file has no X, so set `layer` or `use_raw`; " + describe_layers(layers));
  }
  return {"X"};
}

/// Appends the columns of MuData's global `obs` that the modality lacks, matched by cell name.
void add_global_annotations(const Hdf5Node& root, Expression& metadata) {
  if (!root.has_member("obs")) return;
  const AnnDataFrame cells = read_anndata_frame(root, "obs", max_container_cells, "cells");
  const NameIndex global_rows(cells.index);
  std::vector<int> rows;
  for (const std::string& name : metadata.samples) rows.push_back(global_rows.find(name));
  // Barcodes may repeat, and then only the order identifies a cell.
  if (cells.index == metadata.samples) std::ranges::iota(rows, 0);
  if (std::ranges::contains(rows, -1)) return;
  for (Column& column : cells.columns.select_rows(rows).columns) {
    if (metadata.sample_annotations.find(column.name) != nullptr) continue;
    metadata.sample_annotations.add(column.name, std::move(column.values));
  }
}

}  // namespace

Hdf5Expression open_h5ad(const Hdf5Node& root, const ExpressionReadOptions& options, ReadLog& log) {
  const MatrixLocation location = locate_matrix(root, options);
  AnnDataFrame genes = read_anndata_frame(root, location.var_path, max_container_genes, "genes");
  AnnDataFrame cells = read_anndata_frame(root, "obs", max_container_cells, "cells");
  const CellShape shape{std::ssize(genes.index), std::ssize(cells.index)};
  Hdf5Node matrix = root.open_member(location.matrix_path);
  const MajorAxis major_axis = read_major_axis(matrix, shape);
  log.notes.push_back(
      fmt::format("{} of an {} file: {} cells x {} genes",
                  options.layer.empty() ? matrix.name() : "the layer " + options.layer,
                  root.name().empty() ? "h5ad" : "h5mu", shape.cell_count, shape.gene_count));
  return {{.genes = std::move(genes.index),
           .samples = std::move(cells.index),
           .orientation_known = true,
           .sample_annotations = std::move(cells.columns),
           .index_name = std::move(genes.index_name),
           .gene_annotations = std::move(genes.columns)},
          {std::move(matrix), major_axis, shape}};
}

Hdf5Expression open_h5mu(const Hdf5Node& root, const ExpressionReadOptions& options, ReadLog& log) {
  const auto [modalities, paths] = list_anndata_mapping(root, "mod");
  Names rna_paths;
  for (std::size_t index = 0; index < modalities.size(); ++index) {
    if (modalities.size() == 1 ||
        has_word(modalities[index], {"rna", "gex", "expression", "mrna", "scrna", "rnaseq"})) {
      rna_paths.push_back(paths[index]);
    }
  }
  if (rna_paths.size() != 1) {
    throw InputError(fmt::format(
        "this MuData file has no unique RNA modality among: {}; write that modality as h5ad",
        fmt::join(modalities, ", ")));
  }
  Hdf5Expression expression = open_h5ad(root.open_member(rna_paths.front()), options, log);
  add_global_annotations(root, expression.metadata);
  return expression;
}

}  // namespace regwire
