#pragma once

#include <array>
#include <cstdint>
#include <span>

/// The search for a node's split. Each candidate predictor takes one lane of a vector, and all
/// lanes run the same instructions, so no branch depends on the data.
namespace regwire::forest {

/// A predictor's value as an integer. For random splits it is the value on a fine linear scale. For
/// best splits the high half is the value's rank from the top, and the low half the sample.
using Code = std::uint32_t;
using Sample = std::uint16_t;

inline constexpr unsigned rank_shift = 16;
/// The rank that every predictor's smallest value takes: the zeros of single cells.
inline constexpr Code last_rank = 0xffffU << rank_shift;

/// A sample's contribution to a node: its multiplicity in the low `count_bits` bits, and above them
/// its multiplicity times its deviation from the node's mean.
/// Integer sums are exact, so equally good splits tie exactly.
using Residual = std::int32_t;
inline constexpr unsigned count_bits = 4;
inline constexpr int max_multiplicity = (1U << count_bits) - 1;

inline constexpr int max_lane_count = 16;
/// A buffer needs `max_lane_count` entries per row, and this many rows beyond the sample count.
inline constexpr int padding_rows = 8;

struct Node {
  std::span<const Sample> samples;  ///< Without duplicates.
  int count = 0;                    ///< The sum of the samples' multiplicities.
  const Residual* residuals{};      ///< By sample. The deviations sum to exactly 0.
};

struct Candidates {
  std::array<const Code*, max_lane_count> codes;  ///< By sample. Unused lanes must be readable too.
  int candidate_count = 0;
  bool is_sparse = false;  ///< Whether many samples have `last_rank`. It changes only the speed.
};

struct Split {
  std::int32_t gain = -1;  ///< Orders the splits of one node. Negative if none is possible.
  int lane = 0;            ///< The lowest lane with the maximum gain.
  Code threshold = 0;      ///< Codes up to this value go to the left child.
};

/// The best of all thresholds of all candidates.
[[nodiscard]] Split find_best_split(const Node& node, const Candidates& candidates,
                                    Code* code_buffer, Residual* residual_buffer);

/// The best of one threshold per candidate, `fractions` of the way through its range in the node.
[[nodiscard]] Split find_random_split(const Node& node, const Candidates& candidates,
                                      const std::array<float, max_lane_count>& fractions,
                                      Code* code_buffer);

}  // namespace regwire::forest
