#pragma once

#include "regwire/workflow/commands/infer.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(InferRequest& request, OptionList& options);

[[nodiscard]] Command make_infer_command();

}  // namespace regwire
