#include "methods/infer/feature_extractor.hpp"

#include "methods/infer/hyperparameters.hpp"

namespace regwire::inference {
namespace {

constexpr Index feature_block_size = 64;

/// Splits `rows` into blocks that each lie within one fold.
std::vector<std::vector<int>> partition_rows(const std::vector<int>& rows) {
  std::vector<std::vector<int>> blocks;
  for (int fold = 0; fold < hyperparameters.netrex.fold_count; ++fold) {
    Index fold_size = 0;
    for (const int row : rows) {
      if (get_row_fold(row) != fold) continue;
      if (fold_size++ % feature_block_size == 0) blocks.emplace_back();
      blocks.back().push_back(row);
    }
  }
  return blocks;
}

}  // namespace

FeatureExtractor FeatureExtractor::prepare_sources(const GeneClusters& clusters,
                                                   const RunContext& run) {
  FeatureExtractor extractor;
  for (const EvidenceSource& source : evidence_sources) {
    extractor.functions_.push_back(source.prepare(clusters, run));
  }
  extractor.max_block_count_ =
      clusters.labels.row_count() / feature_block_size + hyperparameters.netrex.fold_count;
  return extractor;
}

void FeatureExtractor::for_each_block(const std::vector<int>& rows,
                                      const std::function<void(const FeatureBlock&)>& visitor,
                                      const RunContext& run, std::string_view stage) const {
  std::vector<std::vector<int>> blocks = partition_rows(rows);
  const auto compute_block = [&](Index index) {
    FeatureBlock block{.index = index, .rows = std::move(blocks[index])};
    std::span<Matrix> remaining = block.features;
    for (std::size_t source = 0; source < evidence_sources.size(); ++source) {
      const int count = evidence_sources[source].feature_count;
      functions_[source](block.rows, remaining.first(count));
      remaining = remaining.subspan(count);
    }
    visitor(block);
  };
  run.parallel_for(std::ssize(blocks), compute_block, stage);
}

}  // namespace regwire::inference
