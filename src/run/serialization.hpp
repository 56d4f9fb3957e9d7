#pragma once

#include <string>
#include <string_view>

#include "regwire/run/result.hpp"

namespace regwire {

/// A lossless binary encoding, for checkpoints, cluster workers and Python pickles. Users store
/// pickles, so the encoding of a `Result` must stay readable.
[[nodiscard]] std::string serialize(const Result& result);
[[nodiscard]] std::string serialize(const Table& table);

/// @throws InputError if `bytes` is truncated
[[nodiscard]] Result deserialize_result(std::string_view bytes);

}  // namespace regwire
