#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// A position frequency matrix.
struct Motif {
  Matrix frequencies;  ///< Positions x (A, C, G, T); each row sums to 1. At most 64 positions.
  std::optional<double> site_count;  ///< Fewer sites get a larger pseudocount.
};

/// DNA that is divided into segments. A site belongs to the segment in which it starts.
class SegmentedSequence {
 public:
  /// Appends a region, whose letters other than A, C, G and T (in either case) match no motif.
  /// @param boundaries ascending offsets into `bases`; each consecutive pair delimits a segment.
  ///   Sites may extend past the last boundary, but not past the end of `bases`
  void add_region(std::string_view bases, std::span<const int> boundaries);

  [[nodiscard]] Index segment_count() const { return std::ssize(segments_); }

  struct Segment {
    Index offset = 0;  ///< Into `words()`.
    int length = 0;
    int base_count = 0;  ///< Of A, C, G and T.
    int gc_count = 0;
  };
  [[nodiscard]] const Segment& get_segment(Index index) const { return segments_[index]; }

  /// At each position, the next four letters as a number in base 5, first letter most significant.
  [[nodiscard]] const std::uint16_t* words() const { return words_.data(); }

  /// The GC fraction of all segments, which defines the background of the likelihood ratios.
  [[nodiscard]] double compute_gc_fraction() const;

 private:
  std::vector<std::uint16_t> words_;
  std::vector<Segment> segments_;
};

/// The best site of a motif in a segment.
struct MotifSite {
  int offset = 0;  ///< Of its leftmost base, from the start of the segment.
  bool is_reverse = false;
  float score = 0;     ///< The log2 likelihood ratio against the background.
  double p_value = 1;  ///< The probability that a background site on one strand scores as high.
};

/// A gene that is enriched for a motif.
struct MotifTarget {
  int gene = 0;
  float score = 0;  ///< The z-score of its log affinity, given its GC content and its length.
  int segment = 0;  ///< The segment that contributes most to its affinity.
  MotifSite site;
};

/// Ranks the genes for each motif. A gene's affinity is the sum, over both strands of its segments,
/// of the motif's likelihood ratios to the power 0.7, times the segments' weights.
/// @param weights genes x segments, positive
/// @param target_count the maximum number of genes per motif; only positive scores are returned
/// @return for each motif, its targets, best first
[[nodiscard]] std::vector<std::vector<MotifTarget>> rank_motif_targets(
    const std::vector<Motif>& motifs, const SegmentedSequence& sequence,
    const SparseMatrix& weights, Index target_count, const RunContext& run = {});

}  // namespace regwire
