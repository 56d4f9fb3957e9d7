#pragma once

#include <string_view>

#include "regwire/workflow/commands/activity.hpp"

namespace regwire {

/// Adds the tables, metrics, diagnostics and summary of `fit` to `result`.
void add_activity_result(const Dataset& data, ActivityResult fit, std::string_view method_name,
                         Result& result);

}  // namespace regwire
