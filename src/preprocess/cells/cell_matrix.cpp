#include "preprocess/cells/cell_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/indices.hpp"

namespace regwire {
namespace {

/// One gene's sums over a chunk of cells, in one cache line. The variance needs double precision.
struct alignas(64) GeneSums {
  Eigen::Array<float, 12, 1> lanes = Eigen::Array<float, 12, 1>::Zero();
  double sum = 0;
  double square_sum = 0;
};
// The first lanes are the products with the depth terms.
constexpr Index magnitude_lane = 10;
constexpr Index detected_lane = 11;
static_assert(max_depth_term_count <= magnitude_lane);

struct ChunkSums {
  std::vector<GeneSums> genes;
  std::map<int, VectorD> batch_sums;  ///< Only if there are several batches.
};

ChunkSums sum_chunk(const CellMatrix& cells, const Matrix& depth_basis, Index first, Index size) {
  constexpr Index cells_per_block = 64;
  using Lanes = decltype(GeneSums::lanes);
  ChunkSums chunk{std::vector<GeneSums>(cells.sparse->gene_count())};
  Lanes counter = Lanes::Zero();
  counter[detected_lane] = 1;
  for (Index offset = 0; offset < size; offset += cells_per_block) {
    const CellBlock block =
        cells.sparse->read_block(first + offset, std::min(cells_per_block, size - offset));
    for (Index cell = 0; cell < block.size; ++cell) {
      Lanes positive_terms = Lanes::Zero();
      positive_terms.head(depth_basis.cols()) = depth_basis.row(block.first + cell);
      Lanes negative_terms = positive_terms;
      positive_terms[magnitude_lane] = 1;
      negative_terms[magnitude_lane] = -1;
      const int end = block.starts[cell + 1];
      for (int entry = block.starts[cell]; entry < end; ++entry) {
        const float value = block.values[entry];
        GeneSums& sums = chunk.genes[block.genes[entry]];
        sums.lanes += value * (value > 0 ? positive_terms : negative_terms) + counter;
        sums.sum += value;
        sums.square_sum += static_cast<double>(value) * value;
      }
      if (cells.nuisance.batch_count == 1) continue;
      VectorD& batch_sums = chunk.batch_sums[cells.nuisance.batches[block.first + cell]];
      if (batch_sums.size() == 0) batch_sums.setZero(std::ssize(chunk.genes));
      for (int entry = block.starts[cell]; entry < end; ++entry)
        batch_sums[block.genes[entry]] += block.values[entry];
    }
  }
  return chunk;
}

/// Sums over all cells, by gene.
struct GeneMoments {
  MatrixD batch_sums;  ///< Genes x batches.
  VectorD square_sums;
  MatrixD lanes;  ///< Genes x the lanes of `GeneSums`.
};

GeneMoments compute_gene_moments(const CellMatrix& cells, const Matrix& depth_basis,
                                 const RunContext& run) {
  const Index gene_count = cells.sparse ? cells.sparse->gene_count() : cells.dense.rows();
  GeneMoments moments{MatrixD::Zero(gene_count, cells.nuisance.batch_count),
                      VectorD::Zero(gene_count), MatrixD::Zero(gene_count, detected_lane + 1)};
  if (!cells.sparse) {
    moments.batch_sums = cells.dense.cast<double>().rowwise().sum();
    moments.square_sums = cells.dense.cast<double>().rowwise().squaredNorm();
    return moments;
  }
  // Chunks have a fixed size and are added in order, so the sums do not depend on the threads.
  constexpr Index cells_per_chunk = 1024;
  const Index cells_per_wave = 4 * cells_per_chunk * run.threads();
  for (Index wave = 0; wave < cells.sample_count(); wave += cells_per_wave) {
    const Index wave_size = std::min(cells_per_wave, cells.sample_count() - wave);
    std::vector<ChunkSums> chunks((wave_size + cells_per_chunk - 1) / cells_per_chunk);
    run.parallel_blocks(wave_size, cells_per_chunk, [&](Index first, Index size) {
      chunks[first / cells_per_chunk] = sum_chunk(cells, depth_basis, wave + first, size);
    });
    for (const ChunkSums& chunk : chunks) {
      for (Index gene = 0; gene < gene_count; ++gene) {
        const GeneSums& sums = chunk.genes[gene];
        moments.lanes.row(gene) += sums.lanes.matrix().transpose().cast<double>();
        moments.square_sums[gene] += sums.square_sum;
        if (chunk.batch_sums.empty()) moments.batch_sums(gene, 0) += sums.sum;
      }
      for (const auto& [batch, sums] : chunk.batch_sums) moments.batch_sums.col(batch) += sums;
    }
  }
  return moments;
}

}  // namespace

Matrix select_matrix_rows(const Matrix& matrix, const std::vector<int>& indices) {
  Matrix selected(std::ssize(indices), matrix.cols());
  for (Index row = 0; row < selected.rows(); ++row) selected.row(row) = matrix.row(indices[row]);
  return selected;
}

Index CellMatrix::get_min_detected_count() const {
  if (min_detected) return *min_detected;
  // Below ten cells, two genes that share one cell by chance appear correlated.
  return std::max(std::min<Index>(10, (sample_count() + 9) / 10), sample_count() / 1000);
}

void CellMatrix::retain_samples(const std::vector<int>& samples) {
  sparse = sparse->select_cells(samples);
  nuisance.batches = select_elements(nuisance.batches, samples);
  nuisance.depth = select_matrix_rows(nuisance.depth, samples);
}

void CellMatrix::retain_genes(const std::vector<int>& genes) {
  sparse = sparse->select_genes(genes);
  batch_effects = select_matrix_rows(batch_effects, genes);
  depth_effects = select_matrix_rows(depth_effects, genes);
}

NuisanceFit fit_nuisance(const CellMatrix& cells, const Matrix& depth_basis,
                         const RunContext& run) {
  const GeneMoments moments = compute_gene_moments(cells, depth_basis, run);
  const auto sample_count = static_cast<double>(cells.sample_count());
  NuisanceFit fit{
      .means = moments.batch_sums.rowwise().sum() / sample_count,
      .magnitude_sums = moments.lanes.col(magnitude_lane),
      .detected_counts = moments.lanes.col(detected_lane),
      .batch_means = moments.batch_sums *
                     cells.nuisance.count_batch_cells().cwiseMax(1).cwiseInverse().asDiagonal(),
      .depth_slopes = moments.lanes.leftCols(depth_basis.cols()).cast<float>()};
  const VectorD within_batches =
      moments.square_sums - fit.batch_means.cwiseProduct(moments.batch_sums).rowwise().sum();
  const VectorD residual_squares =
      within_batches - fit.depth_slopes.cast<double>().rowwise().squaredNorm();
  // The rounding error of a constant gene must not count as variance.
  const VectorD rounding_error = 1e-11 * moments.square_sums + 1e-5 * within_batches.cwiseAbs();
  fit.standard_deviation =
      (residual_squares.array() > rounding_error.array()).select(residual_squares, 0.0);
  fit.standard_deviation = (fit.standard_deviation / sample_count).cwiseSqrt();
  return fit;
}

std::vector<int> NuisanceFit::find_usable_genes(Index min_detected_count) const {
  std::vector<int> usable;
  for (int gene = 0; gene < standard_deviation.size(); ++gene) {
    const bool is_detected = detected_counts[gene] >= static_cast<double>(min_detected_count);
    if (is_detected && standard_deviation[gene] > 0) usable.push_back(gene);
  }
  return usable;
}

}  // namespace regwire
