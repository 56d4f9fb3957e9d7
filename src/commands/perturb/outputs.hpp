#pragma once

#include "commands/perturb/predictions.hpp"

namespace regwire {

/// The tables, summary and warnings of `perturb`.
[[nodiscard]] Result make_perturb_result(const PerturbInputs& inputs,
                                         const Predictions& predictions);

}  // namespace regwire
