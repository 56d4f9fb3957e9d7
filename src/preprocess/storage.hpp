#pragma once

#include "preprocess/detection/value_summary.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {

/// Moves sparse `expression.values` into `expression.cell_source`, so that later steps handle only
/// a dense matrix or a `CellSource`. The functions below require it.
void wrap_sparse_values(Expression& expression);

[[nodiscard]] ExpressionSummary summarise_expression(const Expression& expression,
                                                     const RunContext& run);

/// Moves the values out of `expression`.
/// @throws InputError if sparse values are too many for dense storage
[[nodiscard]] Matrix extract_dense(Expression& expression, const RunContext& run);

/// Replaces dense values by a `CellSource`.
void convert_to_sparse(Expression& expression, const RunContext& run);

}  // namespace regwire
