#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/delimited_text_reader.hpp"

namespace regwire {

/// Bounds the memory for annotations; any further ones are skipped.
inline constexpr std::size_t max_text_column_count = 64;

/// The roles of the columns of a labelled matrix. Indices are zero-based.
struct MatrixColumns {
  Names header{};  ///< One name per column; empty if there is no header.
  int width = 0;
  int name_column = 0;               ///< -1 if the rows have no names.
  std::vector<int> text_columns{};   ///< Annotations that are read as text, in ascending order.
  std::vector<int> value_columns{};  ///< In ascending order.

  /// Returns an empty name if there is no header or `column` is -1.
  [[nodiscard]] std::string get_name(int column) const;
  [[nodiscard]] Names get_value_names() const;
};

struct MatrixReadOptions {
  TextOptions text{};
  std::string name_column{};     ///< A header or a one-based number; detected if empty.
  std::string option_prefix{};   ///< Precedes the option names in error messages.
  bool allows_booleans = false;  ///< TRUE and FALSE are the values 1 and 0.
};

/// Counts of the field types in one column of the first rows.
struct ColumnProfile {
  int number_count = 0;
  int integer_count = 0;  ///< Unsigned integers, which are also in `number_count`.
  int text_count = 0;
  int empty_count = 0;

  [[nodiscard]] bool is_text() const { return text_count > number_count; }
};

/// True if `field` cannot be a value of the matrix.
[[nodiscard]] bool is_label(std::string_view field, const MatrixReadOptions& options);

/// Returns one profile per column, and at least `min_width` profiles.
[[nodiscard]] std::vector<ColumnProfile> profile_columns(RowSpan rows, int min_width,
                                                         const MatrixReadOptions& options);

/// Assigns a role to each column of a file or of a table in memory.
/// @param header `width` names, or none
/// @param head the first rows below the header
/// @throws InputError naming `path` if `options.name_column` does not exist
[[nodiscard]] MatrixColumns classify_columns(Names header, int width, RowSpan head,
                                             const MatrixReadOptions& options,
                                             std::string_view path, ReadLog& log);

}  // namespace regwire
