#pragma once

#include <string_view>
#include <vector>

#include "io/text/matrix_reader.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {

/// A parsed text file or data frame, before its columns are interpreted.
struct ExpressionTable {
  std::string path;                             ///< Or the label of a data frame.
  const DelimitedTextReader* reader = nullptr;  ///< For line numbers; null for a data frame.
  MatrixColumns columns{};
  Names row_names{};                 ///< Empty strings if there is no name column.
  std::vector<Names> text_fields{};  ///< One list for each of `columns.text_columns`.
  Matrix values{};                   ///< Rows x `columns.value_columns`.
  InvalidFields invalid_fields{};    ///< An error only in a column that turns out to be a sample.

  // `index` and `indices` count the columns of `values`.

  [[nodiscard]] std::string get_value_name(int index) const;
  /// Returns a list such as "column 2 ('TPM'), column 3 ('FPKM')", shortened if it is long.
  [[nodiscard]] std::string format_value_labels(const std::vector<int>& indices) const;
  void select_values(const std::vector<int>& indices);
  /// Throws InputError with `path` as a prefix.
  [[noreturn]] void throw_error(std::string_view message) const;
  /// @throws InputError for the first invalid field of the remaining value columns
  void check_values() const;
};

/// Extracts the samples from `table`. Files and data frames share this function, and so its rules.
/// Every text column becomes an alternative list of gene names.
/// @throws InputError
[[nodiscard]] Expression interpret_table(ExpressionTable table, ReadLog& log);

/// Reads delimited text, a GCT file or a GEO series matrix.
[[nodiscard]] Expression read_text_expression(const std::string& path,
                                              const ExpressionReadOptions& options, ReadLog& log,
                                              const RunContext& run);

/// Reads a data frame in memory, represented as `Expression` describes.
[[nodiscard]] Expression read_data_frame(Expression frame, const ExpressionReadOptions& options,
                                         std::string_view label, ReadLog& log);

}  // namespace regwire
