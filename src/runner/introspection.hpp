#pragma once

#include <string_view>

#include "run/command.hpp"

// What the generators of the Python and R functions derive from a command's description.
namespace regwire {

/// The type of an option's value: "bool", "int", "float", "str", "floats", "names", "choice",
/// "expression", "table", "tables" or "result".
[[nodiscard]] std::string_view get_option_kind(const Option& option);

/// The names of the options that a function accepts by position, in that order.
[[nodiscard]] Names list_main_inputs(const Command& command);

}  // namespace regwire
