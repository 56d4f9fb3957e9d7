#pragma once

#include "regwire/workflow/commands/activity.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(ActivityRequest& request, OptionList& options);

[[nodiscard]] Command make_activity_command();

}  // namespace regwire
