#pragma once

#include <array>
#include <functional>

#include "methods/infer/evidence_sources.hpp"

namespace regwire::inference {

struct FeatureBlock {
  Index index = 0;  ///< Less than `FeatureExtractor::max_block_count`.
  std::vector<int> rows;
  std::array<Matrix, feature_count> features;  ///< Each is `rows` x TFs.
};

/// Computes the features of all evidence sources in blocks of rows, which bounds the memory.
class FeatureExtractor {
 public:
  /// Prepares every source. The result refers to `clusters`, which must not change.
  [[nodiscard]] static FeatureExtractor prepare_sources(const GeneClusters& clusters,
                                                        const RunContext& run);

  /// Calls `visitor` concurrently on blocks that cover `rows`.
  /// @param stage the progress label
  void for_each_block(const std::vector<int>& rows,
                      const std::function<void(const FeatureBlock&)>& visitor,
                      const RunContext& run, std::string_view stage) const;
  [[nodiscard]] Index max_block_count() const { return max_block_count_; }

 private:
  std::vector<FeatureFunction> functions_;  ///< One for each of `evidence_sources`.
  Index max_block_count_ = 0;
};

}  // namespace regwire::inference
