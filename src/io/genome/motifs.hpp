#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire {

struct MotifRecord {
  std::string id;
  std::string name;    ///< The TF's name as written; `id` if the format has only one name.
  Matrix frequencies;  ///< Positions x (A, C, G, T); each row sums to 1.
  std::optional<double> site_count;
};

inline constexpr Index max_motif_width = 64;
inline constexpr Index max_motif_count = 100'000;

/// Reads MEME, JASPAR, TRANSFAC, HOMER, CIS-BP, UniPROBE and plain matrices under '>' headers.
/// @throws InputError
[[nodiscard]] std::vector<MotifRecord> read_motifs(const std::string& path);

}  // namespace regwire
