#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "io/text/matrix_layout.hpp"

namespace regwire {

/// The first field of a value column that is not a number.
struct InvalidField {
  Index row = 0;
  std::string text;
  std::string_view line{};  ///< The text of its row, in a file.
};

/// By column index.
using InvalidFields = std::map<int, InvalidField>;

/// Parses the rows of a labelled matrix in parallel.
class MatrixReader {
 public:
  /// Receives the values of one row. The rows of a block arrive in order, on one thread.
  using RowCallback = std::function<void(Index block, Index row, std::span<const float> values)>;

  /// Both arguments must outlive the reader.
  MatrixReader(const MatrixLayout& layout, const RunContext& run);

  [[nodiscard]] Index block_count() const { return std::ssize(blocks_); }

  /// Also fills `row_names` and `text_fields`.
  /// @throws InputError
  void read_rows(const RowCallback& callback);
  /// `read_rows` into a matrix of rows x value columns.
  [[nodiscard]] Matrix read_dense();

  /// If set, an invalid field is read as NaN and recorded here, instead of being an error.
  std::optional<InvalidFields> invalid_fields;
  Names row_names;
  std::vector<Names> text_fields;  ///< One list for each of the layout's `text_columns`.

 private:
  void check_row_lengths() const;
  void parse_row(std::string_view text, Index row, std::span<float> values,
                 InvalidFields& block_invalid_fields);

  const MatrixLayout& layout_;
  const RunContext& run_;
  std::vector<RowBlock> blocks_;
  /// For each column, the number of consecutive value columns that start there.
  std::vector<int> value_run_lengths_;
};

}  // namespace regwire
