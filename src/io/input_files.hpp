#pragma once

#include <filesystem>
#include <vector>

namespace regwire {

/// Returns the files that reading `path` depends on: for a Matrix Market file or its directory, the
/// matrix and the files of names; for any other file or pipe, `path` itself. The list is empty for
/// standard input ("-") and for other directories. Never throws for an invalid input.
[[nodiscard]] std::vector<std::filesystem::path> list_input_files(
    const std::filesystem::path& path);

}  // namespace regwire
