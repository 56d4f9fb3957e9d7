#pragma once

#include "methods/infer/gene_clusters.hpp"

namespace regwire::inference {

struct RegulonTest {
  /// Per TF: the p-value of its prior targets being more alike than random targets of the same
  /// degrees. NaN for a TF with fewer than two clusters of targets.
  std::vector<double> p_values;
  /// The fraction of the prior's support that runs of neighbouring genes cannot explain; 1 if the
  /// prior has no such runs.
  double run_discount = 1;
};

/// @param signal_proportion of the prior's edges, estimated with the nearest neighbours included
[[nodiscard]] RegulonTest test_regulons(const GeneClusters& clusters, double signal_proportion,
                                        const RunContext& run);

}  // namespace regwire::inference
