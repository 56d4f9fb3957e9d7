#pragma once

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// A resizable byte array that, unlike `std::string`, leaves its memory uninitialised.
class ByteBuffer {
 public:
  /// Preserves the content.
  /// @throws std::bad_alloc
  void resize(std::size_t size);

  [[nodiscard]] char* data() { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  struct Deleter {
    void operator()(char* memory) const { std::free(memory); }
  };
  std::unique_ptr<char, Deleter> data_;
  std::size_t size_ = 0;
};

/// Reads a whole file, a pipe or standard input ("-"), and decompresses it if it is gzipped.
/// @throws InputError if it is unreadable, too large, or truncated during the read
[[nodiscard]] ByteBuffer read_file_content(const std::string& path, const RunContext& run);

/// Returns the first 16 bytes of a regular file after decompression; empty if it is unreadable.
[[nodiscard]] std::string read_file_signature(const std::filesystem::path& path);

/// Returns the checksum of `content` in the format of `ReadLog::checksum`.
[[nodiscard]] std::string compute_checksum(std::string_view content, const RunContext& run);

/// Returns the checksum of the concatenated raw bytes of regular files.
[[nodiscard]] std::string compute_file_checksum(const std::vector<std::filesystem::path>& paths,
                                                const RunContext& run);

/// Converts `content` to UTF-8.
/// @throws InputError if it is binary; the message names the format if it is recognised
[[nodiscard]] ByteBuffer decode_text(ByteBuffer content, const std::string& path,
                                     const RunContext& run);

/// U+FFFD, which `decode_text` substitutes for invalid byte sequences.
inline constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

}  // namespace regwire
