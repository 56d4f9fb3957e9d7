#pragma once

#include <vector>

#include "regwire/io/table.hpp"

namespace regwire::reporting {

/// Returns the information content, in bits against a uniform background, of each row of the table
/// "motifs", whose columns A, C, G and T hold base frequencies.
[[nodiscard]] std::vector<double> compute_information_content(const Table& motifs);

}  // namespace regwire::reporting
