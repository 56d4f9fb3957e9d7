#pragma once

#include "core/enum_names.hpp"
#include "regwire/workflow/commands/priorboost.hpp"

namespace regwire {

inline const EnumNames<MisfitKind> misfit_names{{MisfitKind::unsquared, "unsquared"},
                                                {MisfitKind::squared, "squared"}};

/// Writes the table, the metrics and the summary of `comparison` to `result`.
void add_priorboost_outputs(const Dataset& data, const PriorboostResult& comparison,
                            MisfitKind misfit, Result& result);

}  // namespace regwire
