#pragma once

#include "regwire/workflow/commands/evaluate.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(EvaluateRequest& request, OptionList& options);

[[nodiscard]] Command make_evaluate_command();

}  // namespace regwire
