#pragma once

#include "regwire/workflow/commands/export.hpp"
#include "run/command.hpp"

namespace regwire {

void describe_options(ExportRequest& request, OptionList& options);

[[nodiscard]] Command make_export_command();

}  // namespace regwire
