#include "methods/motifs/motif_panel.hpp"

#include <algorithm>
#include <cmath>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "core/simd.hpp"

namespace regwire {
namespace {

/// The products of poor sites underflow, and subnormal results are slow on many processors.
class ScopedFlushToZero {
#ifdef __SSE__
 public:
  ScopedFlushToZero() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
  ~ScopedFlushToZero() { _MM_SET_FLUSH_ZERO_MODE(previous_mode_); }
  ScopedFlushToZero(const ScopedFlushToZero&) = delete;
  ScopedFlushToZero& operator=(const ScopedFlushToZero&) = delete;

 private:
  unsigned previous_mode_ = _MM_GET_FLUSH_ZERO_MODE();
#endif
};

// Half of `Lanes`: one AVX2 register. GCC splits a wider vector type through memory.
using HalfLanes = float __attribute__((vector_size(32), may_alias));

template <int WordCount>
[[gnu::always_inline]] inline void sum_sites(const MotifPanel::Lanes* tables, int word_count,
                                             const std::uint16_t* words, int length, float* sums) {
  const auto* entries = reinterpret_cast<const HalfLanes*>(tables);
  HalfLanes forward_sum{};
  HalfLanes reverse_sum{};
#pragma GCC unroll 2
  for (Index position = 0; position < length; ++position) {
    const HalfLanes* entry = entries + 2 * Index{words[position]};
    HalfLanes forward = entry[0];
    HalfLanes reverse = entry[1];
    for (Index word = 1; word < (WordCount > 0 ? WordCount : word_count); ++word) {
      entry = entries + 2 * (word * word_code_count + words[position + word * word_length]);
      forward *= entry[0];
      reverse *= entry[1];
    }
    forward_sum += forward;
    reverse_sum += reverse;
  }
  for (int motif = 0; motif < MotifPanel::motif_capacity; ++motif)
    sums[motif] = forward_sum[motif] + reverse_sum[motif];
}

REGWIRE_VECTORISED void sum_segment(const MotifPanel::Lanes* tables, int word_count,
                                    const std::uint16_t* words, int length, float* sums) {
  // A constant count unrolls the inner loop for the common widths.
  switch (word_count) {
    case 2: return sum_sites<2>(tables, word_count, words, length, sums);
    case 3: return sum_sites<3>(tables, word_count, words, length, sums);
    case 4: return sum_sites<4>(tables, word_count, words, length, sums);
    case 5: return sum_sites<5>(tables, word_count, words, length, sums);
    default: return sum_sites<0>(tables, word_count, words, length, sums);
  }
}

/// The product of `ratios` for the letters of the word `code`, from `first_position` on.
double multiply_word_ratios(const MatrixD& ratios, Index first_position, int code) {
  double product = 1;
  for (Index position = first_position + word_length - 1; position >= first_position; --position) {
    const int base = code % letter_count;
    code /= letter_count;
    if (position < ratios.rows()) product *= base == unknown_base ? 0 : ratios(position, base);
  }
  return product;
}

}  // namespace

MatrixD compute_likelihood_ratios(const Motif& motif, double gc_fraction) {
  // A total pseudocount of 0.8 is the optimum of Nishida et al. 2009. The lower bound on its
  // fraction limits the penalty of one mismatch in motifs from very many sites.
  constexpr double pseudocount = 0.8;
  constexpr double min_background_fraction = 0.01;
  const double background_fraction =
      std::max(min_background_fraction,
               motif.site_count ? pseudocount / (*motif.site_count + pseudocount) : 0);
  const Eigen::Array<double, 1, 4> background{(1 - gc_fraction) / 2, gc_fraction / 2,
                                              gc_fraction / 2, (1 - gc_fraction) / 2};
  return (1 - background_fraction) *
             (motif.frequencies.cast<double>().array().rowwise() / background) +
         background_fraction;
}

MotifPanel::MotifPanel(std::span<const MatrixD> ratios) {
  constexpr double max_site_ratio = 1e30;
  // An exponent below 1 lets several weak sites compete with one strong site. Chosen on yeast.
  constexpr double ratio_exponent = 0.7;
  for (const MatrixD& matrix : ratios) {
    word_count_ =
        std::max(word_count_, static_cast<int>(matrix.rows() + word_length - 1) / word_length);
  }
  tables_.resize(Index{word_count_} * word_code_count);
  for (int motif = 0; motif < std::ssize(ratios); ++motif) {
    const MatrixD tempered = ratios[motif].array().pow(ratio_exponent);
    const double scale = std::min(1.0, max_site_ratio / tempered.rowwise().maxCoeff().prod());
    // Reversing both axes of (A, C, G, T) columns gives the reverse complement.
    const std::array<MatrixD, 2> strands{tempered, tempered.reverse()};
    for (int strand = 0; strand < 2; ++strand) {
      for (Index index = 0; index < std::ssize(tables_); ++index) {
        const Index word = index / word_code_count;
        tables_[index].values[strand * motif_capacity + motif] =
            static_cast<float>((word == 0 ? scale : 1) *
                               multiply_word_ratios(strands[strand], word * word_length,
                                                    static_cast<int>(index % word_code_count)));
      }
    }
  }
}

Matrix MotifPanel::sum_segments(const SegmentedSequence& sequence, const RunContext& run) const {
  constexpr Index segments_per_task = 4096;
  Matrix sums(sequence.segment_count(), motif_capacity);
  run.parallel_blocks(sums.rows(), segments_per_task, [&](Index first, Index size) {
    [[maybe_unused]] const ScopedFlushToZero flush_to_zero;
    for (Index index = first; index < first + size; ++index) {
      const SegmentedSequence::Segment& segment = sequence.get_segment(index);
      sum_segment(tables_.data(), word_count_, sequence.words() + segment.offset, segment.length,
                  sums.row(index).data());
    }
  });
  return sums;
}

MotifSite MotifPanel::find_best_site(const SegmentedSequence& sequence, Index segment,
                                     int motif_index) const {
  const std::uint16_t* words = sequence.words() + sequence.get_segment(segment).offset;
  const int length = sequence.get_segment(segment).length;
  MotifSite best;
  double best_ratio = 0;
  for (int position = 0; position < length; ++position) {
    double forward = 1;
    double reverse = 1;
    for (Index word = 0; word < word_count_; ++word) {
      const Lanes& entry = tables_[word * word_code_count + words[position + word * word_length]];
      forward *= entry.values[motif_index];
      reverse *= entry.values[motif_capacity + motif_index];
    }
    if (std::max(forward, reverse) <= best_ratio) continue;
    best_ratio = std::max(forward, reverse);
    best = {position, reverse > forward};
  }
  return best;
}

}  // namespace regwire
