#pragma once

#include <string_view>

#include "regwire/core/types.hpp"

namespace regwire {

/// The matrix size that the gene and cell names of a single-cell file imply.
struct CellShape {
  Index gene_count = 0;
  Index cell_count = 0;
};

/// The progress stage of every single-cell reader.
inline constexpr std::string_view cell_reading_stage = "Reading cells";

}  // namespace regwire
