#pragma once

#include "io/text/delimited_text_reader.hpp"
#include "io/text/matrix_columns.hpp"
#include "io/text/numbers.hpp"

namespace regwire {

/// Everything that is needed to parse a labelled matrix from a text file.
struct MatrixLayout {
  DelimitedTextReader body;  ///< The rows below the header.
  MatrixColumns columns{};
  NumberStyle number_style{};
  bool allows_booleans = false;
};

/// Detects the layout from the first rows of `reader`, whose separator must be set.
/// @throws InputError if there are no rows or no numeric columns
[[nodiscard]] MatrixLayout detect_matrix_layout(DelimitedTextReader reader,
                                                const MatrixReadOptions& options, ReadLog& log);

}  // namespace regwire
