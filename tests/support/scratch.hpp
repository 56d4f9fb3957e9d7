#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

namespace regwire::testing {

/// A temporary directory that the destructor removes.
class Scratch {
 public:
  Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "regwire-test-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    directory_ = name;
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(std::string_view name) const { return directory_ / name; }

  /// Writes the file `name`, and returns its path.
  std::string write(std::string_view name, std::string_view content) {
    std::filesystem::create_directories((directory_ / name).parent_path());
    std::ofstream(directory_ / name, std::ios::binary) << content;
    return path(name);
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    std::ifstream file(directory_ / name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  std::filesystem::path directory_;
};

/// Matches a callable that throws `Exception` with `text` in its message.
template <typename Exception>
auto fails_with(const std::string& text) {
  return ::testing::ThrowsMessage<Exception>(::testing::HasSubstr(text));
}

}  // namespace regwire::testing
