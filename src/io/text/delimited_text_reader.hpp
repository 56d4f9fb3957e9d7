#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_content.hpp"
#include "io/messages.hpp"
#include "io/text/field_tokenizer.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/io/input.hpp"
#include "regwire/io/text_options.hpp"

namespace regwire {

/// A row that is split into fields, for layout detection.
struct Row {
  std::string_view text;  ///< Empty for a row of a table in memory.
  Names fields;

  /// Returns an empty field if `column` is out of range.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? std::string_view(fields[column]) : std::string_view();
  }
  /// The number of fields, excluding trailing empty ones.
  [[nodiscard]] int width() const;
};

using RowSpan = std::span<const Row>;

/// True if over 80% of `rows` satisfy `predicate`, so that a few invalid rows change no layout.
template <typename Predicate>
[[nodiscard]] bool is_typical_of(RowSpan rows, const Predicate& predicate) {
  return 5 * std::ranges::count_if(rows, predicate) > 4 * std::ssize(rows);
}

[[nodiscard]] bool is_column_empty(RowSpan rows, std::size_t column);

/// True if layout detection needs no more than `row_count` rows with `field_count` fields in total.
[[nodiscard]] bool is_head_complete(std::size_t row_count, std::size_t field_count);

struct RowBlock;

/// A cursor over the rows of a text file in memory. Copies share the text.
class DelimitedTextReader {
 public:
  /// Reads the file at `path`, and sets `log.checksum`.
  /// @param is_literal see `Dialect::is_literal`
  /// @throws InputError
  DelimitedTextReader(const std::string& path, ReadLog& log, const RunContext& run,
                      bool is_literal = false);

  Dialect dialect;
  /// If false, a row that starts with '#' is data if it has a separator and no space after the '#'.
  bool hash_starts_comment = false;

  [[nodiscard]] const std::string& path() const { return source_->path; }
  [[nodiscard]] std::string_view remaining() const { return remaining_; }
  /// @param range a substring of the file's text
  void set_remaining(std::string_view range) { remaining_ = range; }

  /// Returns the next line without its terminator.
  std::string_view read_line();
  /// Returns the next row that is neither empty nor a comment.
  std::optional<std::string_view> read_row();
  /// Moves the cursor to the line after `row`.
  void skip_past(const Row& row);

  [[nodiscard]] bool has_rows() const { return DelimitedTextReader(*this).read_row().has_value(); }
  [[nodiscard]] Row split_row(std::string_view row) const;
  /// Returns the next rows, as many as layout detection needs, without consuming them.
  [[nodiscard]] std::vector<Row> peek_head() const;
  /// Returns the fields of the comment line directly above the cursor, if there is one.
  [[nodiscard]] Row get_preceding_comment() const;
  /// Partitions the remaining rows into blocks that can be parsed in parallel.
  [[nodiscard]] std::vector<RowBlock> split_into_blocks(std::size_t block_byte_count,
                                                        const RunContext& run) const;

  /// Returns `field`, which belongs to `row`.
  /// @throws InputError if it is too long or not valid UTF-8
  [[nodiscard]] std::string validate_name(std::string_view field, std::string_view row) const;
  /// Applies `validate_name` to every field.
  [[nodiscard]] Names validate_names(const Row& row) const;

  /// Throws InputError with the path as a prefix.
  [[noreturn]] void throw_error(std::string_view message) const;
  /// Throws InputError with the path and the line number of `row` as a prefix.
  [[noreturn]] void throw_error(std::string_view row, std::string_view message) const;
  /// Throws InputError for a `row` with fewer than `expected_count` fields.
  [[noreturn]] void throw_short_row_error(std::string_view row, int expected_count) const;
  /// @param tokenizer has consumed `width` fields of `row`
  /// @throws InputError if a non-empty field follows
  void check_row_end(FieldTokenizer& tokenizer, std::string_view row, int width) const;

 private:
  struct Source {
    std::string path;
    ByteBuffer text;
  };
  [[nodiscard]] bool is_empty_or_comment(std::string_view row) const;
  /// Consumes whole rows of at least `min_byte_count` bytes, and returns a reader over them.
  [[nodiscard]] DelimitedTextReader extract_rows(std::size_t min_byte_count);
  [[nodiscard]] Index count_remaining_rows() const;

  std::shared_ptr<const Source> source_;
  std::string_view remaining_;
  bool may_have_quotes_ = true;
};

struct RowBlock {
  DelimitedTextReader reader;
  Index first_row = 0;
  Index row_count = 0;
};

[[nodiscard]] Index count_rows(const std::vector<RowBlock>& blocks);

}  // namespace regwire
