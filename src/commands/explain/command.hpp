#pragma once

#include "regwire/workflow/commands/explain.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(ExplainRequest& request, OptionList& options);

[[nodiscard]] Command make_explain_command();

}  // namespace regwire
