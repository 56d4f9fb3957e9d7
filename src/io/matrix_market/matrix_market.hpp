#pragma once

#include <array>
#include <filesystem>

#include "io/expression/cell_shape.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// True if `path` is a plain or gzipped file with the Matrix Market banner.
[[nodiscard]] bool is_matrix_market_file(const std::filesystem::path& path);

/// Returns the row and column counts that the file declares.
[[nodiscard]] std::array<Index, 2> read_matrix_dimensions(const std::filesystem::path& path);

/// Streams a file of genes x cells or of cells x genes, whichever matches `shape`.
/// @param has_cell_rows decides the orientation of a square matrix
/// @returns genes x cells
/// @throws InputError that names the file, but not its directory
[[nodiscard]] SparseSamples read_matrix_market(const std::filesystem::path& path, CellShape shape,
                                               bool has_cell_rows, const RunContext& run);

}  // namespace regwire
