#pragma once

#include <string>

#include "regwire/io/input.hpp"

namespace regwire {

/// The checksum of the expression that `prior` was inferred from, if it is the edge table of a run
/// directory; otherwise empty.
[[nodiscard]] std::string read_source_checksum(const TableInput& prior);

}  // namespace regwire
