#pragma once

#include "regwire/methods/simulate.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Draws counts and adds the three files of a 10x directory, without building a dense matrix.
void add_count_files(const ExpressionModel& model, double depth, const Names& genes,
                     const Names& cells, Result& result, const RunContext& run);

}  // namespace regwire
