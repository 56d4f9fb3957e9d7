#include "numeric/forest/split_search.hpp"

#include <bit>

#include "core/simd.hpp"
#include "numeric/forest/lane_sort.hpp"

namespace regwire::forest {
namespace {

/// The node size from which excluding the samples of `last_rank` before the sort is faster.
constexpr int min_sparse_node_size = 48;

/// A split's variance reduction, up to a factor that is constant in the node. Returns the float's
/// bit pattern, whose integer order equals its numeric order.
[[gnu::always_inline]] inline std::int32_t compute_gain_bits(std::uint32_t deviation, int count,
                                                             int total) {
  const auto sum = static_cast<float>(static_cast<std::int32_t>(deviation));
  const float sizes = static_cast<float>(count) * static_cast<float>(total - count);
  return std::bit_cast<std::int32_t>(sum * sum / sizes);
}

template <int Lanes>
[[gnu::always_inline]] inline Split select_best_lane(std::array<std::int32_t, Lanes>& gains,
                                                     const std::array<Code, Lanes>& thresholds,
                                                     int candidate_count) {
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane)
    gains[lane] |= -static_cast<std::int32_t>(lane >= candidate_count);
  std::int32_t best = -1;
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) best = gains[lane] > best ? gains[lane] : best;
  int first = Lanes;
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) {
    const int masked_lane = lane | (gains[lane] == best ? 0 : Lanes);
    first = masked_lane < first ? masked_lane : first;
  }
  return {best, first, thresholds[first]};
}

/// Fills one row of the table for each sample.
template <int Lanes>
[[gnu::always_inline]] inline int gather_codes(const Node& node, const Candidates& candidates,
                                               Code* __restrict table) {
  for (const Sample sample : node.samples) {
    for (int lane = 0; lane < Lanes; ++lane) table[lane] = candidates.codes[lane][sample];
    table += Lanes;
  }
  return static_cast<int>(node.samples.size());
}

/// As `gather_codes`, but one row represents all samples of `last_rank`, which no split separates.
template <int Lanes>
[[gnu::always_inline]] inline int gather_sparse_codes(const Node& node,
                                                      const Candidates& candidates,
                                                      Code* __restrict table) {
  std::fill_n(table, node.samples.size() * Lanes, last_rank);
  std::ptrdiff_t max_length = 0;
  // Four lanes at a time, as a load may have to wait for the address of every store before it.
  constexpr int group_size = 4;
  for (int first = 0; first < candidates.candidate_count; first += group_size) {
    std::array<std::ptrdiff_t, group_size> filled{};
    for (const Sample sample : node.samples) {
      std::array<Code, group_size> codes;
      for (int index = 0; index < group_size; ++index)
        codes[index] = candidates.codes[first + index][sample];
      for (int index = 0; index < group_size; ++index) {
        table[(filled[index] * Lanes) + first + index] = codes[index];
        filled[index] += codes[index] < last_rank ? 1 : 0;
      }
    }
    for (const std::ptrdiff_t length : filled)
      max_length = length > max_length ? length : max_length;
  }
  return static_cast<int>(max_length < std::ssize(node.samples) ? max_length + 1 : max_length);
}

template <int Lanes>
[[gnu::always_inline]] inline Split find_best_split_in_lanes(const Node& node,
                                                             const Candidates& candidates,
                                                             Code* __restrict table,
                                                             Residual* __restrict residuals) {
  const int row_count = candidates.is_sparse && node.samples.size() >= min_sparse_node_size
                            ? gather_sparse_codes<Lanes>(node, candidates, table)
                            : gather_codes<Lanes>(node, candidates, table);
  Code* padding = table + (row_count * Lanes);
  for (int index = 0; index < block_rows * Lanes; ++index) padding[index] = last_rank;
  sort_lanes<Lanes>(table, (row_count + block_rows - 1) & -block_rows);

  for (int index = 0; index < (row_count - 1) * Lanes; index += Lanes) {
    for (int lane = 0; lane < Lanes; ++lane) {
      residuals[index + lane] = node.residuals[static_cast<Sample>(table[index + lane])];
    }
  }

  // Unsigned, since sums may wrap in the rows of `last_rank`, where no split is taken.
  alignas(64) std::array<std::uint32_t, Lanes> deviations{};
  alignas(64) std::array<int, Lanes> counts{};
  alignas(64) std::array<Code, Lanes> thresholds{};
  alignas(64) std::array<std::int32_t, Lanes> gains;
  gains.fill(-1);
  const int total = node.count;
  for (int index = 0; index < (row_count - 1) * Lanes; index += Lanes) {
    REGWIRE_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) {
      const Code code = table[index + lane];
      deviations[lane] += residuals[index + lane] >> count_bits;
      counts[lane] += residuals[index + lane] & max_multiplicity;
      const bool is_tied = (code ^ table[index + Lanes + lane]) >> rank_shift == 0;
      const std::int32_t gain = compute_gain_bits(deviations[lane], counts[lane], total) |
                                -static_cast<std::int32_t>(is_tied);
      const Code improvement_mask = -static_cast<Code>(gain > gains[lane]);
      thresholds[lane] = (code & improvement_mask) | (thresholds[lane] & ~improvement_mask);
      gains[lane] = gain > gains[lane] ? gain : gains[lane];
    }
  }
  return select_best_lane<Lanes>(gains, thresholds, candidates.candidate_count);
}

template <int Lanes>
[[gnu::always_inline]] inline Split find_random_split_in_lanes(
    const Node& node, const Candidates& candidates,
    const std::array<float, max_lane_count>& fractions, Code* __restrict table) {
  const int row_count = gather_codes<Lanes>(node, candidates, table);
  alignas(64) std::array<Code, Lanes> minimum;
  alignas(64) std::array<Code, Lanes> maximum{};
  minimum.fill(~Code{0});
  for (int index = 0; index < row_count * Lanes; index += Lanes) {
    REGWIRE_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) {
      const Code code = table[index + lane];
      minimum[lane] = code < minimum[lane] ? code : minimum[lane];
      maximum[lane] = code > maximum[lane] ? code : maximum[lane];
    }
  }

  alignas(64) std::array<Code, Lanes> thresholds;
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) {
    const auto range = static_cast<std::int32_t>(maximum[lane] - minimum[lane]);
    const auto step = static_cast<std::int32_t>(fractions[lane] * static_cast<float>(range));
    thresholds[lane] = minimum[lane] + (step < range - 1 ? step : range - 1);
  }

  alignas(64) std::array<std::uint32_t, Lanes> deviations{};
  alignas(64) std::array<int, Lanes> counts{};
  for (int row = 0; row < row_count; ++row) {
    const Residual residual = node.residuals[node.samples[row]];
    const Code* codes = table + (row * Lanes);
    REGWIRE_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) {
      const Residual masked_residual =
          residual & -static_cast<Residual>(codes[lane] <= thresholds[lane]);
      deviations[lane] += masked_residual >> count_bits;
      counts[lane] += masked_residual & max_multiplicity;
    }
  }

  alignas(64) std::array<std::int32_t, Lanes> gains;
  const int total = node.count;
  REGWIRE_EACH_LANE
  for (int lane = 0; lane < Lanes; ++lane) {
    gains[lane] = compute_gain_bits(deviations[lane], counts[lane], total) |
                  -static_cast<std::int32_t>(minimum[lane] == maximum[lane]);
  }
  return select_best_lane<Lanes>(gains, thresholds, candidates.candidate_count);
}

}  // namespace

REGWIRE_VECTORISED Split find_best_split(const Node& node, const Candidates& candidates,
                                         Code* code_buffer, Residual* residual_buffer) {
  if (candidates.candidate_count <= 4)
    return find_best_split_in_lanes<4>(node, candidates, code_buffer, residual_buffer);
  if (candidates.candidate_count <= 8)
    return find_best_split_in_lanes<8>(node, candidates, code_buffer, residual_buffer);
  return find_best_split_in_lanes<max_lane_count>(node, candidates, code_buffer, residual_buffer);
}

REGWIRE_VECTORISED Split find_random_split(const Node& node, const Candidates& candidates,
                                           const std::array<float, max_lane_count>& fractions,
                                           Code* code_buffer) {
  if (candidates.candidate_count <= 4)
    return find_random_split_in_lanes<4>(node, candidates, fractions, code_buffer);
  if (candidates.candidate_count <= 8)
    return find_random_split_in_lanes<8>(node, candidates, fractions, code_buffer);
  return find_random_split_in_lanes<max_lane_count>(node, candidates, fractions, code_buffer);
}

}  // namespace regwire::forest
