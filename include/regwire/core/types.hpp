#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace regwire {

/// Signed type of sizes and indices; the same as `Eigen::Index`.
using Index = std::ptrdiff_t;

using Names = std::vector<std::string>;

/// A candidate edge, as row and column indices into a genes x TFs matrix.
struct GeneTfPair {
  int gene = 0;
  int tf = 0;
};

}  // namespace regwire
