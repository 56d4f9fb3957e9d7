#pragma once

#include <string>
#include <vector>

#include "regwire/preprocess/dataset.hpp"

namespace regwire {

struct RunCost {
  std::string command;
  double seconds = 0;
  double megabytes = 0;        ///< The peak resident memory.
  Index min_sample_count = 1;  ///< With fewer samples the command fails, or infers nothing.
};

/// The estimated cost of each fitting command with its defaults, including `preprocessing`.
[[nodiscard]] std::vector<RunCost> estimate_costs(const Dataset& data, const RunCost& preprocessing,
                                                  int thread_count);

}  // namespace regwire
