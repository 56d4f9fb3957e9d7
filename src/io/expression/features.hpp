#pragma once

#include <vector>

#include "regwire/io/expression.hpp"

namespace regwire {

/// Returns the rows of `gene_annotations` that are genes, as opposed to antibodies, guides or
/// peaks. The list is empty if no row has to be removed.
[[nodiscard]] std::vector<int> find_gene_features(const Table& gene_annotations);

/// Consumes `expression.gene_annotations`: removes the features that are not genes, and takes the
/// gene names from `name_column` or, if that is empty, collects the alternative names.
/// @throws InputError naming `path` if there is no such column
void apply_gene_annotations(Expression& expression, const std::string& name_column,
                            std::string_view path, ReadLog& log);

}  // namespace regwire
