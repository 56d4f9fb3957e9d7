#pragma once

#include <functional>
#include <optional>

#include "io/network/layouts.hpp"

namespace regwire {

/// A table with one regulator per row and all its targets in one field, as `pyscenic ctx` writes.
struct RegulonLayout {
  int source_column = 0;
  int list_column = 0;
  std::size_t header_row_count = 0;
};

/// Finds a column of Python lists, or of delimited lists of measured genes.
/// @param head the first rows, including any header
[[nodiscard]] std::optional<RegulonLayout> detect_regulon_layout(RowSpan head,
                                                                 const NetworkContext& context);

/// @param read_row returns the next row below the header, or nothing after the last
[[nodiscard]] Network read_regulon_table(const RegulonLayout& layout,
                                         const std::function<std::optional<Row>()>& read_row,
                                         const NetworkContext& context);

}  // namespace regwire
