#pragma once

#include "regwire/workflow/commands/perturb.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(PerturbRequest& request, OptionList& options);

[[nodiscard]] Command make_perturb_command();

}  // namespace regwire
