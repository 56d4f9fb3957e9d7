#pragma once

#include <memory>
#include <variant>

#include "io/expression/cell_shape.hpp"
#include "io/hdf5/hdf5_file.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/io/cell_source.hpp"

namespace regwire {

/// The first axis of a dense dataset, or the axis that `indptr` of a sparse matrix indexes.
enum class MajorAxis { cells, genes };

struct Hdf5Matrix {
  Hdf5Node node;  ///< A dense dataset, or a group of `data`, `indices` and `indptr`.
  MajorAxis major_axis;
  CellShape shape;
};

/// Returns genes x cells, as a sparse matrix if the stored one is sparse or mostly zero. The genes
/// of a cell may be out of order.
/// @throws InputError if the stored matrix is corrupt or does not have `matrix.shape`
[[nodiscard]] std::variant<Matrix, SparseSamples> read_hdf5_matrix(const Hdf5Matrix& matrix,
                                                                   const RunContext& run);

/// Returns a source that reads blocks of cells on demand, or null unless `matrix` is sparse, is
/// stored cell by cell, and has at least `min_entry_count` entries.
/// @param path the file, for error messages
[[nodiscard]] std::shared_ptr<const CellSource> open_cell_source(const Hdf5Matrix& matrix,
                                                                 Index min_entry_count,
                                                                 const std::string& path);

}  // namespace regwire
