#pragma once

#include "io/text/header_names.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {

/// True if most of `names` contain a nucleotide barcode.
[[nodiscard]] bool are_cell_barcodes(const Names& names);

/// Returns the index of the column of names whose header is earliest in `keywords`, or -1.
[[nodiscard]] int find_named_column(const Table& table, Keywords keywords);

/// Returns the index of the column with a conventional header of gene symbols or ids, or else of
/// the first text column of mostly distinct names; -1 if there is none.
[[nodiscard]] int find_gene_name_column(const Table& table);

/// Removes from `annotations` and returns the column that names the cells. If there is none, the
/// `cell_count` names are empty.
[[nodiscard]] Names extract_cell_names(Table& annotations, Index cell_count);

/// Appends the columns of `annotations` that may name genes to `expression.alternative_gene_names`.
void add_annotation_names(const Table& annotations, Expression& expression);

/// Discards the alternative names that cannot identify genes, replaces primary names that are only
/// row numbers or categories, and adds the parts of compound names such as "TP53 (7157)".
/// @param is_user_choice the user selected the primary names, so only their parts are alternatives
void resolve_gene_names(Expression& expression, bool is_user_choice, ReadLog& log);

}  // namespace regwire
