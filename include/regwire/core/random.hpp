#pragma once

#include <cstdint>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire {

/// A pseudorandom stream that is identical with every compiler and standard library.
class Random {
 public:
  /// Streams that differ in `purpose` or `task` are independent. `purpose` is hashed into the seed,
  /// so rewording it changes results.
  explicit Random(std::uint64_t seed, std::string_view purpose = {}, Index task = 0);

  [[nodiscard]] std::uint64_t draw_bits() { return engine_(); }
  [[nodiscard]] double draw_uniform();  ///< In [0, 1).
  [[nodiscard]] double draw_normal();
  [[nodiscard]] double draw_gamma(double shape);  ///< With scale 1.
  [[nodiscard]] int draw_poisson(double mean);
  [[nodiscard]] Index draw_index(Index bound);  ///< In [0, bound).

  /// 0 to `count - 1` in random order.
  [[nodiscard]] std::vector<int> draw_permutation(Index count);

  /// The multiplicity of each of `count` items in `count` draws with replacement.
  [[nodiscard]] Vector draw_bootstrap_counts(Index count);

  [[nodiscard]] Matrix draw_normal_matrix(Index row_count, Index column_count);

  template <typename Item>
  void shuffle(std::vector<Item>& items) {
    for (Index remaining = std::ssize(items); remaining > 1; --remaining) {
      std::swap(items[remaining - 1], items[draw_index(remaining)]);
    }
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace regwire
