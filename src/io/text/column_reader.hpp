#pragma once

#include <vector>

#include "io/text/delimited_text_reader.hpp"
#include "io/text/numbers.hpp"

namespace regwire {

/// Selects the columns of a text file to read, and their types.
struct ColumnSelection {
  Table schema;                   ///< The names and types of the output columns, without rows.
  std::vector<int> file_columns;  ///< For each output column, its distinct index in the file.
  Names header;                   ///< If not empty, a row with more fields is an error.
  int min_field_count = 0;        ///< A row with fewer fields is an error.
  NumberStyle number_style;
};

/// Parses the remaining rows of `reader` in parallel.
/// @throws InputError
[[nodiscard]] Table read_columns(const DelimitedTextReader& reader,
                                 const ColumnSelection& selection, const RunContext& run);

}  // namespace regwire
