#include "io/text/matrix_reader.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "io/huge_pages.hpp"
#include "io/limits.hpp"

namespace regwire {

MatrixReader::MatrixReader(const MatrixLayout& layout, const RunContext& run)
    : layout_(layout), run_(run), value_run_lengths_(layout.columns.width + 1) {
  constexpr std::size_t block_byte_count = 512 << 10;
  blocks_ = layout.body.split_into_blocks(block_byte_count, run);
  for (const int column : std::views::reverse(layout.columns.value_columns)) {
    value_run_lengths_[column] = value_run_lengths_[column + 1] + 1;
  }
  check_row_lengths();
  row_names.resize(count_rows(blocks_));
  text_fields.assign(layout.columns.text_columns.size(), row_names);
}

/// Rejects a header that is wider than the rows before memory is allocated for its columns.
void MatrixReader::check_row_lengths() const {
  const Index value_count = std::ssize(layout_.columns.value_columns);
  for (const RowBlock& block : blocks_) {
    if (block.row_count * value_count <= std::ssize(block.reader.remaining()) + 1) continue;
    for (DelimitedTextReader reader = block.reader; const auto row = reader.read_row();) {
      if (std::ssize(*row) + 1 < value_count) {
        reader.throw_short_row_error(*row, layout_.columns.width);
      }
    }
  }
}

void MatrixReader::parse_row(std::string_view text, Index row, std::span<float> values,
                             InvalidFields& block_invalid_fields) {
  const DelimitedTextReader& body = layout_.body;
  const MatrixColumns& columns = layout_.columns;
  FieldTokenizer tokenizer(text, body.dialect);
  std::size_t text_index = 0;
  for (int column = 0; column < columns.width; ++column) {
    const int number_count = read_unformatted_numbers(tokenizer, layout_.number_style,
                                                      values.first(value_run_lengths_[column]));
    values = values.subspan(number_count);
    column += number_count;
    if (column == columns.width) break;
    if (tokenizer.is_done() && !values.empty()) body.throw_short_row_error(text, columns.width);
    const std::string_view field = tokenizer.read_field();
    if (value_run_lengths_[column] > 0) {
      std::optional<float> value = parse_number<float>(field, layout_.number_style);
      if (!value && layout_.allows_booleans) value = parse_boolean(field);
      if (!value && !invalid_fields) {
        body.throw_error(text, format_number_error(column, columns.header, field));
      }
      if (!value) block_invalid_fields.try_emplace(column, row, std::string(field), text);
      values.front() = value.value_or(std::numeric_limits<float>::quiet_NaN());
      values = values.subspan(1);
    } else if (column == columns.name_column) {
      row_names[row] = body.validate_name(field, text);
    } else if (text_index < text_fields.size() && column == columns.text_columns[text_index]) {
      if (!field.contains(replacement_character)) text_fields[text_index][row] = field;
      ++text_index;
    }
  }
  body.check_row_end(tokenizer, text, columns.width);
}

void MatrixReader::read_rows(const RowCallback& callback) {
  std::vector<InvalidFields> block_invalid_fields(block_count());
  run_.parallel_for(block_count(), [&](Index block) {
    std::vector<float> values(layout_.columns.value_columns.size());
    DelimitedTextReader reader = blocks_[block].reader;
    for (Index row = blocks_[block].first_row; const auto text = reader.read_row(); ++row) {
      parse_row(*text, row, values, block_invalid_fields[block]);
      callback(block, row, values);
    }
  });
  for (InvalidFields& fields : block_invalid_fields) {
    if (invalid_fields) invalid_fields->merge(fields);
  }
}

Matrix MatrixReader::read_dense() {
  const Index column_count = std::ssize(layout_.columns.value_columns);
  check_dense_size(layout_.body.path(), std::ssize(row_names), column_count);
  Matrix matrix(std::ssize(row_names), column_count);
  request_huge_pages(matrix.data(), matrix.size() * sizeof(float));
  read_rows([&](Index /*block*/, Index row, std::span<const float> values) {
    std::ranges::copy(values, matrix.data() + row * column_count);
  });
  return matrix;
}

}  // namespace regwire
