#pragma once

#include "regwire/workflow/commands/compare.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(CompareRequest& request, OptionList& options);

[[nodiscard]] Command make_compare_command();

}  // namespace regwire
