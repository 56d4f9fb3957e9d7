#pragma once

#include <filesystem>

#include "regwire/core/run_context.hpp"
#include "regwire/io/table.hpp"

namespace regwire {

/// Writes the transpose of `matrix` as an h5ad file with a dense `X`: the columns (cells) become
/// `obs`, and the rows (TFs) become `var`. Equal matrices give equal bytes.
/// @throws OutputError
void write_h5ad_matrix(const std::filesystem::path& path, const LabelledMatrix& matrix,
                       const RunContext& run);

/// Reads a file that `write_h5ad_matrix` wrote.
/// @throws InputError
[[nodiscard]] LabelledMatrix read_h5ad_matrix(const std::filesystem::path& path,
                                              const RunContext& run);

}  // namespace regwire
