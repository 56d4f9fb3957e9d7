#include "io/write_table.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

template <typename Number>
void append_value(std::string& line, Number value, char /*separator*/) {
  if (std::isnan(value)) {
    line += "NA";
    return;
  }
  std::array<char, 32> digits{};
  // Adding zero turns -0 into 0.
  line.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value + 0));
}

void append_value(std::string& line, const std::string& text, char separator) {
  append_field(line, text, separator);
}

/// Formats blocks of rows in parallel, and passes them to `sink` in order.
void write_rows(Index row_count, Index column_count, const TextSink& sink, const RunContext& run,
                const std::function<void(std::string&, Index)>& append_row) {
  constexpr Index fields_per_block = 1 << 14;
  constexpr Index blocks_per_batch = 32;
  const Index rows_per_block = std::max<Index>(1, fields_per_block / (column_count + 1));
  std::vector<std::string> blocks(blocks_per_batch);
  for (Index start = 0; start < row_count; start += rows_per_block * blocks_per_batch) {
    const Index count = std::min(row_count - start, rows_per_block * blocks_per_batch);
    run.parallel_blocks(count, rows_per_block, [&](Index first, Index size) {
      // Appending in place would cause false sharing between adjacent strings.
      std::string text = std::move(blocks[first / rows_per_block]);
      for (Index row = start + first; row < start + first + size; ++row) append_row(text, row);
      blocks[first / rows_per_block] = std::move(text);
    });
    for (std::string& text : blocks) {
      sink(text);
      text.clear();
    }
  }
}

void write_header(const Names& names, const TextSink& sink, const TableStyle& style) {
  if (!style.header || names.empty()) return;
  std::string line;
  for (const std::string& name : names) {
    append_field(line, name, style.separator);
    line += style.separator;
  }
  line.back() = '\n';
  sink(line);
}

}  // namespace

void append_field(std::string& line, std::string_view text, char separator) {
  const auto needs_quotes = [=](char c) {
    return c == separator || c == '"' || c == '\n' || c == '\r';
  };
  if (std::ranges::none_of(text, needs_quotes)) {
    line += text;
    return;
  }
  line += '"';
  for (const char c : text) line.append(c == '"' ? 2 : 1, c);
  line += '"';
}

void write_table(const Table& table, const TextSink& sink, const RunContext& run,
                 const TableStyle& style) {
  Names header;
  for (const Column& column : table.columns) header.push_back(column.name);
  write_header(header, sink, style);
  write_rows(table.rows(), std::ssize(header), sink, run, [&](std::string& text, Index row) {
    for (const Column& column : table.columns) {
      std::visit([&](const auto& values) { append_value(text, values[row], style.separator); },
                 column.values);
      text += style.separator;
    }
    text.back() = '\n';
  });
}

void write_matrix(const LabelledMatrix& matrix, const TextSink& sink, const RunContext& run,
                  const TableStyle& style) {
  Names header{matrix.index_name};
  header.insert(header.end(), matrix.columns.begin(), matrix.columns.end());
  write_header(header, sink, style);
  const Matrix& values = matrix.values;
  write_rows(values.rows(), values.cols(), sink, run, [&](std::string& text, Index row) {
    append_field(text, matrix.rows[row], style.separator);
    for (const float value : values.row(row)) {
      text += style.separator;
      append_value(text, value, style.separator);
    }
    text += '\n';
  });
}

std::string to_text(const Table& table, const RunContext& run, const TableStyle& style) {
  std::string text;
  write_table(table, [&](std::string_view chunk) { text += chunk; }, run, style);
  return text;
}

void write_file(const std::filesystem::path& path,
                const std::function<void(const TextSink&)>& produce) {
  const auto check_success = [&](bool has_succeeded) {
    if (has_succeeded) return;
    throw OutputError(
        fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  };
  const auto close = [](std::FILE* stream) { return std::fclose(stream); };
  std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wb"));
  check_success(file != nullptr);
  produce([&](std::string_view chunk) {
    check_success(chunk.empty() || std::fwrite(chunk.data(), chunk.size(), 1, file.get()) == 1);
  });
  check_success(close(file.release()) == 0);
}

}  // namespace regwire
