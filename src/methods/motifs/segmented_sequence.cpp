#include <algorithm>
#include <array>

#include "methods/motifs/motif_panel.hpp"

namespace regwire {
namespace {

constexpr std::array<std::uint8_t, 256> base_codes = [] {
  std::array<std::uint8_t, 256> codes{};
  codes.fill(unknown_base);
  for (std::uint8_t code = 0; code < 4; ++code) codes["ACGT"[code]] = codes["acgt"[code]] = code;
  return codes;
}();

}  // namespace

void SegmentedSequence::add_region(std::string_view bases, std::span<const int> boundaries) {
  const Index offset = std::ssize(words_);
  // The padding of unknown bases lets a scan read the words of the widest motif at any position.
  words_.resize(offset + std::ssize(bases) + max_word_count * word_length, word_code_count - 1);
  unsigned word = word_code_count - 1;
  for (Index index = std::ssize(bases) - 1; index >= 0; --index) {
    word = base_codes[static_cast<unsigned char>(bases[index])] * first_letter_weight +
           word / letter_count;
    words_[offset + index] = word;
  }
  for (std::size_t index = 0; index + 1 < boundaries.size(); ++index) {
    Segment& segment = segments_.emplace_back(offset + boundaries[index],
                                              boundaries[index + 1] - boundaries[index]);
    for (const std::uint16_t code : std::span(words_).subspan(segment.offset, segment.length)) {
      const int base = code / first_letter_weight;
      segment.base_count += static_cast<int>(base != unknown_base);
      segment.gc_count += static_cast<int>(base == 1 || base == 2);
    }
  }
}

double SegmentedSequence::compute_gc_fraction() const {
  // One pseudocount per base keeps the fraction inside (0, 1).
  double gc_count = 2;
  double base_count = 4;
  for (const Segment& segment : segments_) {
    gc_count += segment.gc_count;
    base_count += segment.base_count;
  }
  return gc_count / base_count;
}

}  // namespace regwire
