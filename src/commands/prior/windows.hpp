#pragma once

#include <vector>

#include "io/genome/peaks.hpp"
#include "regwire/workflow/commands/prior.hpp"

namespace regwire {

/// A range [start, end) whose sites count for a gene.
struct WeightedRange {
  int start = 0;
  int end = 0;
  int gene = 0;
  float weight = 1;
};

/// The first transcribed base of a gene, or of its operon.
struct StartSite {
  int position = 0;
  bool is_reverse = false;
  int gene = 0;
};

/// The genes of one chromosome, and the weight of each position for each of them.
class ChromosomeWindows {
 public:
  /// @param intervals the annotation's rows on this chromosome
  /// @param genes the gene of each row
  ChromosomeWindows(const std::vector<GenomicInterval>& intervals, const std::vector<int>& genes,
                    PromoterWindows kind);

  /// The promoters, divided into ranges of nearly constant weight.
  [[nodiscard]] std::vector<WeightedRange> list_promoter_ranges() const;

  /// Appends a range for each gene within reach of the peak [start, end).
  void link_peak(int start, int end, std::vector<WeightedRange>& ranges) const;

 private:
  [[nodiscard]] bool is_inside_gene(int position) const;

  PromoterWindows kind_;
  std::vector<StartSite> start_sites_;  ///< Sorted by position.
  std::vector<int> gene_starts_;        ///< Sorted.
  std::vector<int> gene_ends_;          ///< Sorted.
};

[[nodiscard]] PromoterWindows detect_promoter_windows(const Annotation& annotation);

/// The default of `PriorRequest::targets_per_tf`.
[[nodiscard]] int choose_target_count(PromoterWindows kind, Index gene_count);

}  // namespace regwire
