#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/genome/annotation.hpp"

namespace regwire {

struct Peak {
  GenomicInterval interval;
  std::string name;  ///< The fourth column of BED; may be empty.
};

inline constexpr Index max_peak_count = 20'000'000;

/// Parses "chr1:100-200", "chr1-100-200" or "chr1_100_200", as 10x, Signac and Cicero write peaks.
[[nodiscard]] std::optional<GenomicInterval> parse_region(std::string_view text);

/// Reads BED or narrowPeak, or a list of regions such as the `features.tsv` of a 10x multiome.
/// @throws InputError
[[nodiscard]] std::vector<Peak> read_peaks(const std::string& path, const RunContext& run);

}  // namespace regwire
