#pragma once

#include "regwire/workflow/commands/netrex.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(NetrexRequest& request, OptionList& options);

[[nodiscard]] Command make_netrex_command();

}  // namespace regwire
