#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/types.hpp"

struct gzFile_s;  // NOLINT(readability-identifier-naming): declared by zlib

namespace regwire {

/// The limit on a coordinate, on the length of a sequence and on the length of a line.
inline constexpr Index max_sequence_length = 2'000'000'000;

/// Reads a plain or gzipped text file line by line, so that memory does not grow with its size.
class LineReader {
 public:
  /// @throws InputError if `path` is unreadable
  explicit LineReader(std::string path);

  /// The next line without its line end, valid until the next call; nothing at the end of the file.
  /// @throws InputError if the file is binary, or its compressed stream is truncated or corrupt
  [[nodiscard]] std::optional<std::string_view> read_line();

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Throws an InputError that names the file and the current line.
  [[noreturn]] void throw_error(std::string_view message) const;

  /// @throws InputError unless `field` is an integer in [0, `max_sequence_length`]
  [[nodiscard]] int parse_coordinate(std::string_view field) const;

 private:
  /// Appends to `buffer_`, and returns false at the end of the file.
  bool fill_buffer();

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  std::size_t offset_ = 0;
  Index line_number_ = 0;
};

/// The non-empty substrings of `text` between any of the characters `separators`.
[[nodiscard]] std::vector<std::string_view> split_tokens(std::string_view text,
                                                         std::string_view separators);

}  // namespace regwire
