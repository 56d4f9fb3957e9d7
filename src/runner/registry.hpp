#pragma once

#include <string_view>
#include <vector>

#include "run/command.hpp"

namespace regwire {

/// Every command, with its options at their defaults, in the order of `--help`.
[[nodiscard]] std::vector<Command> make_all_commands();

/// @throws UsageError if there is no command `name`
[[nodiscard]] Command make_named_command(std::string_view name);

}  // namespace regwire
