#pragma once

#include "regwire/workflow/commands/prior.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(PriorRequest& request, OptionList& options);

[[nodiscard]] Command make_prior_command();

}  // namespace regwire
