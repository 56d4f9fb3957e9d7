#pragma once

#include "regwire/workflow/commands/simulate.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(SimulateRequest& request, OptionList& options);

[[nodiscard]] Command make_simulate_command();

}  // namespace regwire
