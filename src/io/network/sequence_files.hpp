#pragma once

#include "io/network/layouts.hpp"

// Motifs and genomic regions are inputs of `regwire prior`, and are no network themselves.
namespace regwire {

/// @param head the first rows of `reader`
/// @throws InputError if the file has motifs or sequences, or is a BED or GFF file
void check_not_sequence_file(const DelimitedTextReader& reader, RowSpan head,
                             const NetworkContext& context);

/// @throws InputError if `target_column` has chromosomes or regions instead of genes
void check_targets_are_not_regions(RowSpan head, int target_column, const NetworkContext& context);

}  // namespace regwire
