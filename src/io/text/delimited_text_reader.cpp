#include "io/text/delimited_text_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/format.h>

#include "core/simd.hpp"
#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// True if a row that starts with `c` may be empty or a comment. The bytes up to '#' include all
/// whitespace, the quote and the DOS end-of-file mark.
constexpr bool may_start_skipped_row(char c, char separator) {
  return static_cast<unsigned char>(c) <= '#' || c == separator;
}

/// Counts the lines of non-empty `text`; nothing if one of them may be empty or a comment.
REGWIRE_VECTORISED std::optional<Index> count_data_lines(std::string_view text, Dialect dialect) {
  // 8-bit counters let the loop use every SIMD lane; this length keeps them from overflowing.
  constexpr std::size_t segment_size = 224;
  Index line_count = 1;
  std::uint8_t has_skipped_row = may_start_skipped_row(text.front(), dialect.separator) ? 1 : 0;
  for (std::size_t start = 1; start < text.size(); start += segment_size) {
    const std::size_t end = std::min(text.size(), start + segment_size);
    std::uint8_t segment_line_count = 0;
    for (std::size_t index = start; index < end; ++index) {
      const std::uint8_t is_line_start = text[index - 1] == dialect.line_end ? 1 : 0;
      segment_line_count += is_line_start;
      has_skipped_row |= is_line_start & may_start_skipped_row(text[index], dialect.separator);
    }
    line_count += segment_line_count;
  }
  return has_skipped_row != 0 ? std::nullopt : std::optional(line_count);
}

}  // namespace

int Row::width() const {
  auto count = static_cast<int>(fields.size());
  while (count > 0 && fields[count - 1].empty()) --count;
  return count;
}

bool is_column_empty(RowSpan rows, std::size_t column) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row[column].empty(); });
}

bool is_head_complete(std::size_t row_count, std::size_t field_count) {
  // Wide tables get fewer rows, so that detection takes a small fraction of the parsing time.
  constexpr std::size_t min_row_count = 3;
  constexpr std::size_t preferred_row_count = 16;
  constexpr std::size_t max_row_count = 200;
  constexpr std::size_t preferred_field_count = 5'000;
  constexpr std::size_t max_field_count = 600'000;
  return row_count >= max_row_count ||
         (row_count >= preferred_row_count && field_count > preferred_field_count) ||
         (row_count >= min_row_count && field_count > max_field_count);
}

DelimitedTextReader::DelimitedTextReader(const std::string& path, ReadLog& log,
                                         const RunContext& run, bool is_literal)
    : dialect{.is_literal = is_literal} {
  ByteBuffer content = read_file_content(path, run);
  log.checksum = compute_checksum(content.view(), run);
  if (!is_literal) content = decode_text(std::move(content), path, run);
  source_ = std::make_shared<Source>(path, std::move(content));
  remaining_ = source_->text.view();

  // Classic Mac OS ends lines with CR alone; an editor may have appended one final LF.
  const std::size_t first_line_feed = remaining_.find('\n');
  if (!is_literal && first_line_feed >= remaining_.size() - 1 &&
      trim_whitespace(remaining_.substr(0, first_line_feed)).contains('\r')) {
    dialect.line_end = '\r';
    if (remaining_.ends_with('\n')) remaining_.remove_suffix(1);
  }
}

std::string_view DelimitedTextReader::read_line() {
  const std::string_view line = remaining_.substr(0, remaining_.find(dialect.line_end));
  remaining_.remove_prefix(std::min(remaining_.size(), line.size() + 1));
  return line;
}

bool DelimitedTextReader::is_empty_or_comment(std::string_view row) const {
  if (row.starts_with('#')) {
    return hash_starts_comment || row.starts_with("# ") || !row.contains(dialect.separator);
  }
  return std::ranges::all_of(row, [&](char c) {
    return c == dialect.separator || c == ' ' || c == '\t' || c == '\r' || c == '"' || c == '\x1A';
  });
}

std::optional<std::string_view> DelimitedTextReader::read_row() {
  while (!remaining_.empty()) {
    std::string_view row =
        remaining_.substr(0, may_have_quotes_ ? find_row_end(remaining_, dialect)
                                              : remaining_.find(dialect.line_end));
    remaining_.remove_prefix(std::min(remaining_.size(), row.size() + 1));
    if (row.ends_with('\r')) row.remove_suffix(1);
    if (dialect.is_literal || !is_empty_or_comment(row)) return row;
  }
  return std::nullopt;
}

void DelimitedTextReader::skip_past(const Row& row) {
  remaining_.remove_prefix(row.text.data() + row.text.size() - remaining_.data());
  read_line();
}

Row DelimitedTextReader::split_row(std::string_view row) const {
  Row result{row, {}};
  for (FieldTokenizer tokenizer(row, dialect); !tokenizer.is_done();) {
    if (result.fields.size() == max_text_columns) {
      throw_error(row, fmt::format("the row exceeds the limit of {} columns", max_text_columns));
    }
    result.fields.emplace_back(tokenizer.read_field());
  }
  return result;
}

std::vector<Row> DelimitedTextReader::peek_head() const {
  // Long fields count as several, since a wrong separator leaves a wide row in one field.
  constexpr std::size_t max_bytes_per_field = 64;
  std::vector<Row> rows;
  std::size_t field_count = 0;
  for (DelimitedTextReader lookahead = *this; !is_head_complete(rows.size(), field_count);) {
    const auto row = lookahead.read_row();
    if (!row) break;
    rows.push_back(split_row(*row));
    field_count += std::max(rows.back().fields.size(), row->size() / max_bytes_per_field);
  }
  return rows;
}

Row DelimitedTextReader::get_preceding_comment() const {
  const std::string_view text = source_->text.view();
  std::string_view line = text.substr(0, remaining_.data() - text.data());
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  line = line.substr(line.rfind(dialect.line_end) + 1);
  return line.starts_with('#') ? split_row(line.substr(1)) : Row{};
}

DelimitedTextReader DelimitedTextReader::extract_rows(std::size_t min_byte_count) {
  DelimitedTextReader block = *this;
  const std::string_view start = remaining_;
  const std::string_view lines = start.substr(0, start.find(dialect.line_end, min_byte_count));
  // Only a quoted field can make a row span several lines.
  block.may_have_quotes_ = lines.contains('"');
  if (block.may_have_quotes_) {
    while (start.size() - remaining_.size() < min_byte_count && !remaining_.empty()) read_row();
  } else {
    remaining_.remove_prefix(std::min(start.size(), lines.size() + 1));
  }
  block.remaining_.remove_suffix(remaining_.size());
  return block;
}

Index DelimitedTextReader::count_remaining_rows() const {
  if (!may_have_quotes_ && !remaining_.empty()) {
    if (const auto line_count = count_data_lines(remaining_, dialect)) return *line_count;
  }
  Index row_count = 0;
  for (DelimitedTextReader lookahead = *this; lookahead.read_row();) ++row_count;
  return row_count;
}

std::vector<RowBlock> DelimitedTextReader::split_into_blocks(std::size_t block_byte_count,
                                                             const RunContext& run) const {
  std::vector<RowBlock> blocks;
  for (DelimitedTextReader lookahead = *this; !lookahead.remaining_.empty();) {
    blocks.push_back({.reader = lookahead.extract_rows(block_byte_count)});
  }
  run.parallel_for(std::ssize(blocks), [&](Index index) {
    blocks[index].row_count = blocks[index].reader.count_remaining_rows();
  });
  std::erase_if(blocks, [](const RowBlock& block) { return block.row_count == 0; });
  Index row_count = 0;
  for (RowBlock& block : blocks) {
    block.first_row = std::exchange(row_count, row_count + block.row_count);
  }
  if (row_count > max_text_rows) {
    throw_error(fmt::format("{} rows exceed the limit of {}", row_count, max_text_rows));
  }
  return blocks;
}

std::string DelimitedTextReader::validate_name(std::string_view field, std::string_view row) const {
  if (dialect.is_literal) return std::string(field);
  if (field.size() > max_name_bytes) {
    throw_error(row, fmt::format("{} exceeds the limit of {} bytes for a name",
                                 quote_for_message(field), max_name_bytes));
  }
  if (field.contains(replacement_character)) {
    throw_error(row, fmt::format("{} is in an encoding other than UTF-8, such as Windows-1252; "
                                 "save the file as UTF-8 (in Excel, as \"CSV UTF-8\")",
                                 quote_for_message(field)));
  }
  return std::string(field);
}

Names DelimitedTextReader::validate_names(const Row& row) const {
  Names names;
  for (const std::string& field : row.fields) names.push_back(validate_name(field, row.text));
  return names;
}

void DelimitedTextReader::throw_error(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", path(), message));
}

void DelimitedTextReader::throw_error(std::string_view row, std::string_view message) const {
  const std::string_view text = source_->text.view();
  const auto line_number =
      1 + std::ranges::count(text.substr(0, row.data() - text.data()), dialect.line_end);
  throw InputError(fmt::format("{}, line {}: {}", path(), line_number, message));
}

void DelimitedTextReader::throw_short_row_error(std::string_view row, int expected_count) const {
  throw_error(row,
              fmt::format("the row {} has only {} of {} fields; the file may be truncated, "
                          "or the row may be a comment, which must start with '# '",
                          quote_for_message(row), split_row(row).fields.size(), expected_count));
}

void DelimitedTextReader::check_row_end(FieldTokenizer& tokenizer, std::string_view row,
                                        int width) const {
  for (Index column_number = width + 1; !tokenizer.is_done(); ++column_number) {
    if (const std::string_view field = tokenizer.read_field(); !field.empty()) {
      throw_error(row, fmt::format("column {} holds {}, but the table has only {} columns; a name "
                                   "that contains the separator must be quoted",
                                   column_number, quote_for_message(field), width));
    }
  }
}

Index count_rows(const std::vector<RowBlock>& blocks) {
  return blocks.empty() ? 0 : blocks.back().first_row + blocks.back().row_count;
}

}  // namespace regwire
