#pragma once

#include <functional>
#include <span>
#include <vector>

#include "regwire/methods/activity.hpp"

namespace regwire {

/// Consecutive samples in compressed columns, with each sample's genes in ascending order.
struct SparseColumns {
  std::span<const int> starts;  ///< One per sample, and the end of the last.
  std::span<const int> genes;
  std::span<const float> values;

  [[nodiscard]] Index sample_count() const { return std::ssize(starts) - 1; }
};

/// The effects that are subtracted from `SparseColumns`, which would be dense without them.
struct SampleCorrections {
  const Matrix& covariate_effects;      ///< Genes x covariates.
  Eigen::Ref<const Matrix> covariates;  ///< The block's samples x covariates.
  const Matrix& batch_effects;          ///< Genes x batches; not used if there is one batch.
  std::span<const int> batches;         ///< For each sample of the block.
};

/// Computes `SampleSums` for blocks of samples. It expands 256 genes x 16 samples at a time into a
/// dense tile in the L1 cache, so that an edge costs four vector operations at any sparsity.
class TargetSummation {
 public:
  /// @param offset_weights as in `ActivityMap`; if empty, the offsets and squared norms are 0
  TargetSummation(const Strengths& weights, VectorD offset_weights);

  [[nodiscard]] SampleSums sum_samples(ConstMatrixRef expression) const;

  /// @param corrections may be null
  [[nodiscard]] SampleSums sum_samples(const SparseColumns& columns,
                                       const SampleCorrections* corrections) const;

 private:
  struct Tile;
  /// Writes the values of a tile. The tiles of each range of samples come in order of their genes.
  using TileWriter = std::function<void(Tile&)>;

  [[nodiscard]] SampleSums sum_tiles(Index sample_count, const TileWriter& write_tile) const;

  Strengths weights_;
  std::vector<GeneTfPair> edges_;  ///< A flat list avoids a mispredicted branch for each gene.
  VectorD offset_weights_;
  VectorD weight_sums_;
};

}  // namespace regwire
