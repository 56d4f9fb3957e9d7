#pragma once

#include <array>
#include <span>
#include <vector>

#include "regwire/methods/motif_scan.hpp"

namespace regwire {

inline constexpr int unknown_base = 4;
inline constexpr int letter_count = 5;
inline constexpr int word_length = 4;
inline constexpr int first_letter_weight = 125;
inline constexpr int word_code_count = 625;
inline constexpr Index max_word_count = 16;

/// The likelihood ratios (positions x 4) of `motif` against a background with `gc_fraction`.
[[nodiscard]] MatrixD compute_likelihood_ratios(const Motif& motif, double gc_fraction);

/// Both strands of up to eight motifs, which are scanned together, one per SIMD lane. The ratio of
/// a site is a product of one table entry per four positions.
class MotifPanel {
 public:
  static constexpr int motif_capacity = 8;
  static constexpr int lane_count = 2 * motif_capacity;

  struct alignas(64) Lanes {
    std::array<float, lane_count> values{};
  };

  /// @param ratios the result of `compute_likelihood_ratios` for each motif
  explicit MotifPanel(std::span<const MatrixD> ratios);

  /// Segments x `motif_capacity`: the sums of the tempered likelihood ratios on both strands. Each
  /// motif's column may have a constant factor, which prevents overflow.
  [[nodiscard]] Matrix sum_segments(const SegmentedSequence& sequence, const RunContext& run) const;

  /// The offset and the strand of the best site of motif `motif_index` in a segment.
  [[nodiscard]] MotifSite find_best_site(const SegmentedSequence& sequence, Index segment,
                                         int motif_index) const;

 private:
  int word_count_ = 0;
  std::vector<Lanes> tables_;  ///< `word_count_` x `word_code_count`.
};

}  // namespace regwire
