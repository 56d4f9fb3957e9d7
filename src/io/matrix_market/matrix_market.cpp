#include "io/matrix_market/matrix_market.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <numeric>
#include <optional>

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <zlib.h>

#include "core/ascii.hpp"
#include "io/file_content.hpp"
#include "io/limits.hpp"
#include "io/text/header_names.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Streams the lines of a plain or gzipped file, whose text is twice as large as its matrix.
class LineStream {
 public:
  explicit LineStream(const std::filesystem::path& path)
      : file_(gzopen(path.c_str(), "rb"), &gzclose), name_(path.filename().string()) {
    if (!file_) throw InputError(fmt::format("cannot open {}", name_));
    gzbuffer(file_.get(), buffer_size / 4);
  }

  /// Returns the next line that is not blank.
  std::optional<std::string_view> read_line() {
    while (true) {
      std::size_t end = remaining_.find('\n');
      if (end == std::string_view::npos && refill_buffer()) continue;
      if (remaining_.empty()) return std::nullopt;
      end = std::min(end, remaining_.size());
      const std::string_view line = remaining_.substr(0, end);
      remaining_.remove_prefix(std::min(end + 1, remaining_.size()));
      ++line_number_;
      if (!is_blank(line)) return line;
    }
  }

  [[nodiscard]] bool is_compressed() const { return gzdirect(file_.get()) == 0; }

  [[noreturn]] void throw_error(std::string_view message) const {
    throw InputError(fmt::format("{}, line {}: {}", name_, line_number_, message));
  }

  static bool is_blank(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  }

 private:
  static constexpr std::size_t buffer_size = 1 << 20;

  bool refill_buffer() {
    const std::size_t remaining_size = remaining_.size();
    if (remaining_size == buffer_size)
      throw_error("the next line exceeds 1 MiB, which is invalid in a Matrix Market file");
    if (remaining_.data() != buffer_.data()) std::ranges::copy(remaining_, buffer_.begin());
    const int count = gzread(file_.get(), &buffer_[remaining_size], buffer_size - remaining_size);
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (count < 0 || status != Z_OK) throw_error("the file is truncated or corrupt; copy it again");
    remaining_ = std::string_view(buffer_.data(), remaining_size + count);
    return count > 0;
  }

  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  std::string name_;
  std::string buffer_ = std::string(buffer_size, '\0');
  std::string_view remaining_;
  Index line_number_ = 0;
};

template <typename Number>
bool consume_number(std::string_view& line, Number& number) {
  while (!line.empty() && (line.front() == ' ' || line.front() == '\t')) line.remove_prefix(1);
  const auto advance = [&](auto parsed) {
    line.remove_prefix(parsed.ptr - line.data());
    return parsed.ec == std::errc() && LineStream::is_blank(line.substr(0, 1));
  };
  if constexpr (std::is_integral_v<Number>) {
    return advance(std::from_chars(line.data(), line.data() + line.size(), number));
  } else {
    return advance(fast_float::from_chars(line.data(), line.data() + line.size(), number));
  }
}

struct MatrixMarketHeader {
  std::array<Index, 2> dimensions{};
  Index entry_count = 0;
  bool is_transposed = false;  ///< The rows are cells.
};

MatrixMarketHeader read_banner_and_size(LineStream& lines) {
  const std::string banner = to_lower_case(lines.read_line().value_or(""));
  if (!banner.contains("%%matrixmarket") || !has_word(banner, {"coordinate"}) ||
      !has_word(banner, {"general"}) || !has_word(banner, {"integer", "real", "double", "float"})) {
    lines.throw_error(
        "expected '%%MatrixMarket matrix coordinate integer general', or the same with real");
  }
  std::optional<std::string_view> line;
  do {
    line = lines.read_line();
  } while (line && line->front() == '%');
  MatrixMarketHeader header;
  if (!line || !consume_number(*line, header.dimensions[0]) ||
      !consume_number(*line, header.dimensions[1]) || !consume_number(*line, header.entry_count) ||
      header.entry_count < 0) {
    lines.throw_error("expected the numbers of rows, columns and values");
  }
  return header;
}

MatrixMarketHeader read_matrix_market_header(LineStream& lines, CellShape shape,
                                             bool has_cell_rows) {
  MatrixMarketHeader header = read_banner_and_size(lines);
  const bool matches_gene_rows =
      header.dimensions == std::array{shape.gene_count, shape.cell_count};
  const bool matches_cell_rows =
      header.dimensions == std::array{shape.cell_count, shape.gene_count};
  if (!matches_gene_rows && !matches_cell_rows) {
    lines.throw_error(fmt::format(
        "the matrix is declared as {} x {}, but {} features and {} barcodes are named",
        header.dimensions[0], header.dimensions[1], shape.gene_count, shape.cell_count));
  }
  header.is_transposed = matches_cell_rows && (has_cell_rows || !matches_gene_rows);
  return header;
}

/// Calls `callback(gene, cell, value)` for each entry, and checks their number against `header`.
template <typename Callback>
void read_entries(LineStream& lines, const MatrixMarketHeader& header, CellShape shape,
                  const RunContext& run, const Callback& callback) {
  constexpr Index progress_interval = 1 << 18;
  for (Index entry = 0; entry < header.entry_count; ++entry) {
    if (entry % progress_interval == 0)
      run.report_progress({cell_reading_stage, entry, header.entry_count});
    std::optional<std::string_view> line = lines.read_line();
    if (!line) {
      lines.throw_error(fmt::format("the file ends after {} of its {} values, so it is truncated",
                                    entry, header.entry_count));
    }
    int gene = 0;
    int cell = 0;
    float value = 0;
    if (!consume_number(*line, gene) || !consume_number(*line, cell) ||
        !consume_number(*line, value) || !LineStream::is_blank(*line)) {
      lines.throw_error("expected a row, a column and a value");
    }
    if (header.is_transposed) std::swap(gene, cell);
    if (gene < 1 || gene > shape.gene_count || cell < 1 || cell > shape.cell_count) {
      lines.throw_error(
          fmt::format("there is no feature {} in cell {}; the indices run from 1, up to {} and {}",
                      gene, cell, shape.gene_count, shape.cell_count));
    }
    callback(gene - 1, cell - 1, value);
  }
  if (lines.read_line())
    lines.throw_error(
        fmt::format("there are more than the {} declared values", header.entry_count));
  run.report_progress({cell_reading_stage, header.entry_count, header.entry_count});
}

}  // namespace

bool is_matrix_market_file(const std::filesystem::path& path) {
  return read_file_signature(path).starts_with("%%MatrixMarket");
}

std::array<Index, 2> read_matrix_dimensions(const std::filesystem::path& path) {
  LineStream lines(path);
  return read_banner_and_size(lines).dimensions;
}

SparseSamples read_matrix_market(const std::filesystem::path& path, CellShape shape,
                                 bool has_cell_rows, const RunContext& run) {
  LineStream lines(path);
  const MatrixMarketHeader header = read_matrix_market_header(lines, shape, has_cell_rows);
  check_entry_count(header.entry_count);
  // An entry takes six bytes of text, and gzip compresses distinct entries less than tenfold.
  constexpr Index max_entries_per_compressed_byte = 10;
  const auto byte_count = static_cast<Index>(std::filesystem::file_size(path));
  if (header.entry_count >
      byte_count * (lines.is_compressed() ? max_entries_per_compressed_byte : 1)) {
    lines.throw_error(fmt::format("{} values are declared, which the file's {} bytes cannot hold",
                                  header.entry_count, byte_count));
  }
  SparseSamples values(shape.gene_count, shape.cell_count);
  values.resizeNonZeros(header.entry_count);
  int* offsets = values.outerIndexPtr();
  const auto store_entry = [&](int entry, int gene, float value) {
    values.innerIndexPtr()[entry] = gene;
    values.valuePtr()[entry] = value;
  };
  int count = 0;
  int previous_cell = 0;
  bool is_sorted_by_cell = true;
  read_entries(lines, header, shape, run, [&](int gene, int cell, float value) {
    is_sorted_by_cell = is_sorted_by_cell && cell >= std::exchange(previous_cell, cell);
    ++offsets[cell + 1];
    store_entry(count++, gene, value);
  });
  std::partial_sum(offsets, offsets + shape.cell_count + 1, offsets);
  if (is_sorted_by_cell) return values;

  // With the offsets known, a second pass sorts the entries without a copy.
  std::vector<int> next_entries(offsets, offsets + shape.cell_count);
  LineStream second_pass(path);
  read_entries(second_pass, read_matrix_market_header(second_pass, shape, has_cell_rows), shape,
               run, [&](int gene, int cell, float value) {
                 if (next_entries[cell] == offsets[cell + 1])
                   second_pass.throw_error("the file changed while it was read");
                 store_entry(next_entries[cell]++, gene, value);
               });
  return values;
}

}  // namespace regwire
