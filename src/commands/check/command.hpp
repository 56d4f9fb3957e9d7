#pragma once

#include "regwire/workflow/commands/check.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(CheckRequest& request, OptionList& options);

[[nodiscard]] Command make_check_command();

}  // namespace regwire
