#pragma once

#include "regwire/workflow/commands/priorboost.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(PriorboostRequest& request, OptionList& options);

[[nodiscard]] Command make_priorboost_command();

}  // namespace regwire
