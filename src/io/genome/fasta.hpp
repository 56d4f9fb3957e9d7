#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// Calls `consume` with the first word of each header and its sequence, as written. Only one
/// sequence is in memory at a time.
/// @throws InputError
void read_fasta(
    const std::string& path, const RunContext& run,
    const std::function<void(const std::string& name, std::string_view sequence)>& consume);

}  // namespace regwire
