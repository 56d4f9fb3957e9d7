#pragma once

#include <optional>

#include "io/expression/expression_table.hpp"

namespace regwire {

/// The two keys of a table with one row per gene and group. A group is a sample or a contrast.
struct LongForm {
  int gene_column = 0;  ///< Indices in the file.
  int group_column = 0;
  TextColumn genes;
  TextColumn groups;
};

/// Returns two columns whose pairs of values are unique, if the table seems to be keyed by them.
[[nodiscard]] std::optional<LongForm> find_long_form(const ExpressionTable& table);

/// True if `table` has one expression value per gene and sample, and is not a matrix of transcripts
/// or probes whose genes repeat.
[[nodiscard]] bool is_long_expression(const ExpressionTable& table, const LongForm& keys);

/// Reshapes fold changes to one column per group. A gene that a group does not list gets 0, since
/// marker tables omit the genes below a threshold.
void pivot_contrasts(ExpressionTable& table, const LongForm& keys, ReadLog& log);

}  // namespace regwire
