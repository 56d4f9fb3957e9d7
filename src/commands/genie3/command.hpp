#pragma once

#include "regwire/workflow/commands/genie3.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(Genie3Request& request, OptionList& options);

[[nodiscard]] Command make_genie3_command();

}  // namespace regwire
