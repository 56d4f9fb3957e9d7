#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/io/table.hpp"

namespace regwire {

/// The files that may name the axes of a Matrix Market file, in order of preference.
struct NameFiles {
  std::vector<std::filesystem::path> genes;
  std::vector<std::filesystem::path> cells;
  /// The file names say only "rows" and "columns"; `genes` has the files of the rows.
  bool are_positional = false;
};

/// True for a name that ends in .mtx or .mtx.gz.
[[nodiscard]] bool has_matrix_extension(const std::filesystem::path& path);

/// Selects among the files beside `matrix` by the words in their names.
/// @throws InputError if an axis has no file
[[nodiscard]] NameFiles find_name_files(const std::filesystem::path& matrix);

/// Reads a list or table with one row per gene or cell. Without a header, the columns are unnamed.
/// @param dimensions the row and column counts of the matrix, which confirm a header
[[nodiscard]] Table read_name_table(const std::filesystem::path& path,
                                    const std::array<Index, 2>& dimensions, const RunContext& run);

}  // namespace regwire
