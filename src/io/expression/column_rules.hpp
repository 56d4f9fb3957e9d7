#pragma once

#include "io/expression/expression_table.hpp"

// Rules that remove the numeric columns of a table that are not samples. Each assumes one row per
// gene, and logs what it removes.
namespace regwire {

/// Removes genomic coordinates, gene lengths and other numeric properties of the genes.
void remove_annotation_columns(ExpressionTable& table, ReadLog& log);

/// Removes trailing columns that are the sum or the mean of the samples.
void remove_total_columns(ExpressionTable& table, ReadLog& log);

/// If `table` has results of differential expression, retains one column of log fold changes (or
/// else of signed statistics) per contrast, and returns true.
/// @throws InputError if there is no header and several columns may be the fold changes
[[nodiscard]] bool select_contrasts(ExpressionTable& table, ReadLog& log);

/// Of the three columns that STAR writes for one sample, retains the unstranded counts.
void select_unstranded_counts(ExpressionTable& table, ReadLog& log);

/// If each sample is given in several units, retains one, preferably counts.
/// @returns true if the remaining columns are known to be counts or normalised counts
[[nodiscard]] bool select_expression_unit(ExpressionTable& table, ReadLog& log);

}  // namespace regwire
