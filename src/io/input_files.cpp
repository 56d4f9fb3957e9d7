#include "io/input_files.hpp"

#include "io/matrix_market/matrix_directory.hpp"
#include "io/matrix_market/matrix_market.hpp"

namespace regwire {

std::vector<std::filesystem::path> list_input_files(const std::filesystem::path& path) {
  if (path == "-") return {};
  std::error_code ignored;
  const bool is_directory = std::filesystem::is_directory(path, ignored);
  if (!is_directory && !is_matrix_market_file(path)) return {path};
  try {
    return list_matrix_files(path);
  } catch (const std::runtime_error&) {
    // Reading the input reports the cause.
    return is_directory ? std::vector<std::filesystem::path>() : std::vector{path};
  }
}

}  // namespace regwire
