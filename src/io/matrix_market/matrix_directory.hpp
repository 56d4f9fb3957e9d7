#pragma once

#include <filesystem>
#include <vector>

#include "regwire/io/expression.hpp"

// In both functions, `path` is a Matrix Market file or the directory that contains it.
namespace regwire {

/// Returns the matrix, followed by the files that may name its rows and columns.
/// @throws InputError if there is no unique matrix, or no such file
[[nodiscard]] std::vector<std::filesystem::path> list_matrix_files(
    const std::filesystem::path& path);

/// Reads the matrix with its gene and cell names.
/// @throws InputError that does not name `path`
[[nodiscard]] Expression read_matrix_directory(const std::filesystem::path& path, ReadLog& log,
                                               const RunContext& run);

}  // namespace regwire
