#include "methods/activity/target_summation.hpp"

#include <algorithm>
#include <array>

#include "core/simd.hpp"
#include "methods/activity/regulons.hpp"

namespace regwire {
namespace {

/// One cache line of floats.
constexpr Index lane_count = 16;
constexpr Index tile_gene_count = 256;

struct alignas(64) LaneSums {
  std::array<double, lane_count> lanes{};
};

// In each kernel the empty asm statement keeps GCC from vectorising or fusing the outer loop
// instead of the loop over the lanes.

REGWIRE_VECTORISED void add_edge_terms(const float* __restrict tile, Index first_gene,
                                       std::span<const GeneTfPair> edges, const double* weights,
                                       LaneSums* __restrict tf_sums) {
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    const float* __restrict row = tile + lane_count * (edges[edge].gene - first_gene);
    double* __restrict sums = tf_sums[edges[edge].tf].lanes.data();
    const double weight = weights[edge];
    asm("");
    for (Index lane = 0; lane < lane_count; ++lane) sums[lane] += weight * row[lane];
  }
}

REGWIRE_VECTORISED void add_tile_moments(const float* tile, const double* weights, Index gene_count,
                                         LaneSums& weighted_sums, LaneSums& squared_norms) {
  std::array<double, lane_count> sums = weighted_sums.lanes;
  std::array<double, lane_count> squares = squared_norms.lanes;
  for (Index gene = 0; gene < gene_count; ++gene) {
    const float* row = tile + lane_count * gene;
    const double weight = weights[gene];
    asm("");
    for (Index lane = 0; lane < lane_count; ++lane) {
      const double value = row[lane];
      sums[lane] += weight * value;
      squares[lane] += value * value;
    }
  }
  weighted_sums.lanes = sums;
  squared_norms.lanes = squares;
}

/// tile = -effects * covariates, for genes x terms and terms x lanes.
REGWIRE_VECTORISED void write_covariate_terms(float* __restrict tile, const float* effects,
                                              const float* covariates, Index gene_count,
                                              Index term_count) {
  for (Index gene = 0; gene < gene_count; ++gene) {
    std::array<float, lane_count> row{};
    for (Index term = 0; term < term_count; ++term) {
      const float effect = effects[gene * term_count + term];
      const float* values = covariates + lane_count * term;
      asm("");
      for (Index lane = 0; lane < lane_count; ++lane) row[lane] -= effect * values[lane];
    }
    for (Index lane = 0; lane < lane_count; ++lane) tile[lane_count * gene + lane] = row[lane];
  }
}

}  // namespace

/// The lanes beyond `sample_count` hold finite values, whose sums are discarded.
struct TargetSummation::Tile {
  alignas(64) std::array<float, tile_gene_count * lane_count> values{};
  Index first_gene = 0;
  Index gene_count = 0;
  Index first_sample = 0;
  Index sample_count = 0;

  /// @param covariates terms x lanes
  void write_corrections(const SampleCorrections& corrections, const Matrix& covariates) {
    write_covariate_terms(values.data(),
                          corrections.covariate_effects.data() + first_gene * covariates.rows(),
                          covariates.data(), gene_count, covariates.rows());
    if (corrections.batch_effects.cols() < 2) return;
    const int* batches = &corrections.batches[first_sample];
    for (Index gene = 0; gene < gene_count; ++gene) {
      const float* effects = corrections.batch_effects.row(first_gene + gene).data();
      for (Index lane = 0; lane < sample_count; ++lane) {
        values[lane_count * gene + lane] -= effects[batches[lane]];
      }
    }
  }

  /// Adds the entries from `entry` on that belong to this tile, and returns the next entry.
  int add_entries(const SparseColumns& columns, Index lane, int entry) {
    const int end_entry = columns.starts[first_sample + lane + 1];
    const Index end_gene = first_gene + gene_count;
    for (; entry < end_entry && columns.genes[entry] < end_gene; ++entry) {
      values[lane_count * (columns.genes[entry] - first_gene) + lane] += columns.values[entry];
    }
    return entry;
  }
};

TargetSummation::TargetSummation(const Strengths& weights, VectorD offset_weights)
    : weights_(weights),
      edges_(list_stored_edges(weights)),
      offset_weights_(std::move(offset_weights)),
      weight_sums_(weights.transpose() * VectorD::Ones(weights.rows())) {
  weights_.makeCompressed();
}

SampleSums TargetSummation::sum_samples(ConstMatrixRef expression) const {
  return sum_tiles(expression.cols(), [&](Tile& tile) {
    for (Index gene = 0; gene < tile.gene_count; ++gene) {
      std::copy_n(expression.row(tile.first_gene + gene).data() + tile.first_sample,
                  tile.sample_count, &tile.values[lane_count * gene]);
    }
  });
}

SampleSums TargetSummation::sum_samples(const SparseColumns& columns,
                                        const SampleCorrections* corrections) const {
  std::vector<int> next_entries(columns.starts.begin(), columns.starts.end());
  Matrix covariates;
  return sum_tiles(columns.sample_count(), [&](Tile& tile) {
    if (corrections == nullptr) {
      tile.values.fill(0);
    } else {
      if (tile.first_gene == 0) {
        covariates.setZero(corrections->covariates.cols(), lane_count);
        covariates.leftCols(tile.sample_count) =
            corrections->covariates.middleRows(tile.first_sample, tile.sample_count).transpose();
      }
      tile.write_corrections(*corrections, covariates);
    }
    for (Index lane = 0; lane < tile.sample_count; ++lane) {
      int& entry = next_entries[tile.first_sample + lane];
      entry = tile.add_entries(columns, lane, entry);
    }
  });
}

SampleSums TargetSummation::sum_tiles(Index sample_count, const TileWriter& write_tile) const {
  const bool has_offsets = offset_weights_.size() > 0;
  SampleSums sums{MatrixD(weights_.cols(), sample_count), VectorD(sample_count),
                  VectorD(sample_count)};
  const int* row_starts = weights_.outerIndexPtr();
  Tile tile;
  std::vector<LaneSums> tf_sums;
  for (; tile.first_sample < sample_count; tile.first_sample += lane_count) {
    tile.sample_count = std::min(lane_count, sample_count - tile.first_sample);
    tf_sums.assign(weights_.cols(), {});
    LaneSums offsets;
    LaneSums squared_norms;
    for (tile.first_gene = 0; tile.first_gene < weights_.rows();
         tile.first_gene += tile_gene_count) {
      tile.gene_count = std::min(tile_gene_count, weights_.rows() - tile.first_gene);
      write_tile(tile);
      if (has_offsets) {
        add_tile_moments(tile.values.data(), offset_weights_.data() + tile.first_gene,
                         tile.gene_count, offsets, squared_norms);
      }
      const int first_edge = row_starts[tile.first_gene];
      const int edge_count = row_starts[tile.first_gene + tile.gene_count] - first_edge;
      add_edge_terms(tile.values.data(), tile.first_gene,
                     std::span(edges_).subspan(first_edge, edge_count),
                     weights_.valuePtr() + first_edge, tf_sums.data());
    }
    std::copy_n(offsets.lanes.begin(), tile.sample_count, &sums.offsets[tile.first_sample]);
    std::copy_n(squared_norms.lanes.begin(), tile.sample_count,
                &sums.squared_norms[tile.first_sample]);
    for (Index tf = 0; tf < weights_.cols(); ++tf) {
      double* row = sums.target_sums.row(tf).data() + tile.first_sample;
      const double weight_sum = weight_sums_[tf];
      for (Index lane = 0; lane < tile.sample_count; ++lane) {
        row[lane] = tf_sums[tf].lanes[lane] - weight_sum * offsets.lanes[lane];
      }
    }
  }
  return sums;
}

}  // namespace regwire
