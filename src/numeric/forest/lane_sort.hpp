#pragma once

#include <algorithm>
#include <array>

#include "numeric/forest/split_search.hpp"

/// Prevents unrolling of a loop over lanes, since the vectoriser handles the unrolled form worse.
#if defined(__clang__)
#define REGWIRE_EACH_LANE _Pragma("clang loop vectorize(assume_safety)")
#else
#define REGWIRE_EACH_LANE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/// Batcher's bitonic sorting network, on all columns of a table at once.
namespace regwire::forest {

inline constexpr int block_rows = padding_rows;
using Block = std::array<Code, block_rows>;

[[gnu::always_inline]] inline void compare_exchange(Code& low, Code& high) {
  const Code first = low;
  const Code second = high;
  low = first < second ? first : second;
  high = first < second ? second : first;
}

/// Applies a comparator to each index pair in `Pairs`, each written as two octal digits.
template <int... Pairs>
[[gnu::always_inline]] inline void apply_comparators(Block& block) {
  (compare_exchange(block[Pairs / 8], block[Pairs % 8]), ...);
}

/// Applies a network to eight rows, which stay in registers meanwhile.
template <int Lanes, int... Pairs>
[[gnu::always_inline]] inline void apply_network(Code* rows) {
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) {
    Block block;
    for (int row = 0; row < block_rows; ++row) block[row] = rows[(row * Lanes) + lane];
    apply_comparators<Pairs...>(block);
    for (int row = 0; row < block_rows; ++row) rows[(row * Lanes) + lane] = block[row];
  }
}

template <int Lanes>
[[gnu::always_inline]] inline void compare_exchange_rows(Code* low, Code* high) {
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) compare_exchange(low[lane], high[lane]);
}

/// Merges the sorted halves of a run of `span` rows, of which only the first `row_count` exist. The
/// others count as larger than all, so no comparison would move them.
template <int Lanes>
[[gnu::always_inline]] inline void merge_halves(Code* table, int row_count, int span) {
  for (int high = span / 2; high < row_count; ++high) {
    compare_exchange_rows<Lanes>(table + ((span - 1 - high) * Lanes), table + (high * Lanes));
  }
  for (int stride = span / 4; stride >= block_rows; stride /= 2) {
    for (int high = stride; high < row_count; high = (high + block_rows) | stride) {
      for (int row = high; row < high + block_rows; ++row) {
        compare_exchange_rows<Lanes>(table + ((row - stride) * Lanes), table + (row * Lanes));
      }
    }
  }
  for (int row = 0; row < row_count; row += block_rows) {
    apply_network<Lanes, 004, 015, 026, 037, 002, 013, 046, 057, 001, 023, 045, 067>(table +
                                                                                     (row * Lanes));
  }
}

/// Sorts each column of a table of `Lanes` columns. `row_count` is a multiple of `block_rows`.
template <int Lanes>
[[gnu::always_inline]] inline void sort_lanes(Code* table, int row_count) {
  for (int end = block_rows; end <= row_count; end += block_rows) {
    apply_network<Lanes, 001, 023, 045, 067, 002, 013, 046, 057, 012, 056, 004, 015, 026, 037, 024,
                  035, 012, 034, 056>(table + ((end - block_rows) * Lanes));
    // A run is merged as soon as it is complete, while it is still in the cache.
    for (int span = 2 * block_rows; end == row_count ? span / 2 < row_count : end % span == 0;
         span *= 2) {
      const int first = (end - 1) & -span;
      if (end - first > span / 2) merge_halves<Lanes>(table + (first * Lanes), end - first, span);
    }
  }
}

}  // namespace regwire::forest
