#pragma once

#include <vector>

#include "commands/prior/gene_names.hpp"
#include "commands/prior/windows.hpp"
#include "regwire/methods/motif_scan.hpp"

namespace regwire {

/// The annotated chromosomes, which have their windows in the same order.
struct Chromosomes {
  Names names;
  std::vector<ChromosomeWindows> windows;
};

[[nodiscard]] Chromosomes group_by_chromosome(const Annotation& annotation, const GeneNames& genes,
                                              PromoterWindows kind);

/// For each peak, its index in `chromosomes`, or -1. Unmatched chromosomes give a warning.
/// @throws InputError if no peak matches
[[nodiscard]] std::vector<int> match_peak_chromosomes(const std::vector<Peak>& peaks,
                                                      const Names& chromosomes,
                                                      const std::string& path,
                                                      Diagnostics& diagnostics);

/// For each chromosome, the ranges to search: those of `request.links`, of `peaks` or the
/// promoters.
[[nodiscard]] std::vector<std::vector<WeightedRange>> list_search_ranges(
    const PriorRequest& request, const std::vector<Peak>& peaks, const Chromosomes& chromosomes,
    const GeneNames& genes, Diagnostics& diagnostics);

}  // namespace regwire
