#pragma once

#include <string>
#include <vector>

namespace regwire {

struct ZipEntry {
  std::string name;
  std::string content;
};

/// Returns the bytes of a ZIP archive. Timestamps are fixed, so equal entries give equal bytes.
/// @throws OutputError
[[nodiscard]] std::string create_zip_archive(const std::vector<ZipEntry>& entries);

}  // namespace regwire
