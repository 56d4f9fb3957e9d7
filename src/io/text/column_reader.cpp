#include "io/text/column_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <deque>
#include <ranges>
#include <span>
#include <utility>

#include "io/huge_pages.hpp"
#include "io/text/name_encoder.hpp"

namespace regwire {
namespace {

/// Parses one block into its rows of the table. It tokenises a batch of rows and then converts one
/// column at a time, so that the hash lookups of a batch overlap. Text codes are local to the
/// block.
class BlockParser {
 public:
  /// @param output_columns for each column of the file, its index in `table` or -1
  BlockParser(const RowBlock& block, const ColumnSelection& selection,
              const std::vector<int>& output_columns, Table& table)
      : reader_(block.reader),
        selection_(selection),
        output_columns_(output_columns),
        table_(table),
        first_row_(block.first_row),
        batch_size_(std::min(max_batch_size, block.row_count)),
        fields_(table.columns.size() * batch_size_),
        encoders_(table.columns.size()) {}

  /// Returns the levels of each column.
  std::vector<Names> parse_rows() {
    while (tokenize_batch()) {
      for (int column = 0; column < std::ssize(table_.columns); ++column) {
        std::visit([&](auto& values) { convert_fields(column, values); },
                   table_.columns[column].values);
      }
      first_row_ += std::ssize(rows_);
    }
    std::vector<Names> levels;
    for (NameEncoder& encoder : encoders_) levels.push_back(encoder.release_names());
    return levels;
  }

 private:
  static constexpr Index max_batch_size = 128;

  /// Returns false if no row is left.
  bool tokenize_batch() {
    rows_.clear();
    unescaped_fields_.clear();
    while (std::ssize(rows_) < batch_size_) {
      const std::optional<std::string_view> row = reader_.read_row();
      if (!row) break;
      tokenize_row(*row);
      rows_.push_back(*row);
    }
    return !rows_.empty();
  }

  void tokenize_row(std::string_view row) {
    const auto width = static_cast<int>(output_columns_.size());
    FieldTokenizer tokenizer(row, reader_.dialect);
    for (int file_column = 0; file_column < width; ++file_column) {
      if (tokenizer.is_done() && file_column < selection_.min_field_count) {
        reader_.throw_short_row_error(row, selection_.min_field_count);
      }
      std::string_view field = tokenizer.read_field();
      const int column = output_columns_[file_column];
      if (column < 0) continue;
      if (tokenizer.owns_field(field)) field = unescaped_fields_.emplace_back(field);
      fields_[column * batch_size_ + std::ssize(rows_)] = field;
    }
    if (!tokenizer.is_done() && !selection_.header.empty()) {
      reader_.check_row_end(tokenizer, row, width);
    }
  }

  [[nodiscard]] std::span<const std::string_view> get_fields(int column) const {
    return std::span(fields_).subspan(column * batch_size_, rows_.size());
  }

  void convert_fields(int column, TextColumn& values) {
    NameEncoder& encoder = encoders_[column];
    hashed_names_.clear();
    for (const std::string_view field : get_fields(column)) {
      encoder.prefetch_slot(hashed_names_.emplace_back(field));
    }
    for (Index row = 0; row < std::ssize(rows_); ++row) {
      const HashedName& name = hashed_names_[row];
      int code = encoder.find_code(name);
      if (code < 0) code = encoder.add_name(reader_.validate_name(name.text, rows_[row]));
      values.codes[first_row_ + row] = code;
    }
  }

  template <typename Number>
  void convert_fields(int column, std::vector<Number>& values) const {
    const std::span<const std::string_view> fields = get_fields(column);
    for (Index row = 0; row < std::ssize(fields); ++row) {
      if constexpr (std::is_floating_point_v<Number>) {
        row += parse_unformatted_numbers(fields.subspan(row), selection_.number_style,
                                         &values[first_row_ + row]);
        if (row == std::ssize(fields)) break;
      }
      const std::optional<Number> value = parse_field<Number>(fields[row]);
      if (!value) {
        reader_.throw_error(rows_[row], format_number_error(selection_.file_columns[column],
                                                            selection_.header, fields[row]));
      }
      values[first_row_ + row] = *value;
    }
  }

  template <typename Number>
  [[nodiscard]] std::optional<Number> parse_field(std::string_view field) const {
    if constexpr (std::is_integral_v<Number>) {
      Number value = 0;
      const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
      return end == field.end() && error == std::errc() ? std::optional(value) : std::nullopt;
    } else {
      return parse_number<Number>(field, selection_.number_style);
    }
  }

  DelimitedTextReader reader_;
  const ColumnSelection& selection_;
  const std::vector<int>& output_columns_;
  Table& table_;
  Index first_row_;  ///< Of the current batch, in `table_`.
  Index batch_size_;
  std::vector<std::string_view> rows_;
  std::vector<std::string_view> fields_;  ///< Columns x `batch_size_`.
  std::deque<std::string> unescaped_fields_;
  std::vector<HashedName> hashed_names_;
  std::vector<NameEncoder> encoders_;
};

void allocate_rows(TextColumn& values, Index row_count, const RunContext& run) {
  resize_on_huge_pages(values.codes, row_count, run);
}

template <typename Number>
void allocate_rows(std::vector<Number>& values, Index row_count, const RunContext& run) {
  resize_on_huge_pages(values, row_count, run);
}

/// Replaces the block-local codes of `column` with codes into one list of levels.
void merge_block_levels(const std::vector<RowBlock>& blocks,
                        const std::vector<std::vector<Names>>& block_levels, Index column,
                        TextColumn& values) {
  NameEncoder encoder;
  for (const auto& [block, levels] : std::views::zip(blocks, block_levels)) {
    std::vector<int> global_codes;
    for (const std::string& name : levels[column])
      global_codes.push_back(encoder.encode_name(name));
    for (int& code : std::span(values.codes).subspan(block.first_row, block.row_count)) {
      code = global_codes[code];
    }
  }
  values.levels = encoder.release_names();
}

}  // namespace

Table read_columns(const DelimitedTextReader& reader, const ColumnSelection& selection,
                   const RunContext& run) {
  // Large, since each block builds its own hash tables.
  constexpr std::size_t block_byte_count = 16 << 20;
  // Bounds the memory that a long header above short rows can allocate.
  constexpr Index max_fields_per_byte = 16;
  const std::vector<RowBlock> blocks = reader.split_into_blocks(block_byte_count, run);
  const Index column_count = std::ssize(selection.file_columns);
  if (count_rows(blocks) * column_count > max_fields_per_byte * std::ssize(reader.remaining())) {
    reader.throw_error("the rows have far fewer fields than the header");
  }
  std::vector<int> output_columns(
      std::max<Index>(selection.min_field_count, std::ssize(selection.header)), -1);
  for (int column = 0; column < column_count; ++column) {
    const int file_column = selection.file_columns[column];
    output_columns.resize(std::max<Index>(std::ssize(output_columns), file_column + 1), -1);
    output_columns[file_column] = column;
  }

  Table table = selection.schema;
  run.parallel_for(column_count, [&](Index column) {
    std::visit([&](auto& values) { allocate_rows(values, count_rows(blocks), run); },
               table.columns[column].values);
  });
  std::vector<std::vector<Names>> block_levels(blocks.size());
  run.parallel_for(std::ssize(blocks), [&](Index block) {
    block_levels[block] = BlockParser(blocks[block], selection, output_columns, table).parse_rows();
  });
  run.parallel_for(column_count, [&](Index column) {
    if (auto* const values = std::get_if<TextColumn>(&table.columns[column].values)) {
      merge_block_levels(blocks, block_levels, column, *values);
    }
  });
  return table;
}

}  // namespace regwire
