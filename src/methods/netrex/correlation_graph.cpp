#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/netrex_consensus.hpp"

namespace regwire {
namespace {

constexpr Index sketch_size = 16;
constexpr Index genes_per_window = 128;
/// Bounds the graph's density: with very few samples, most genes correlate by chance.
constexpr Index max_neighbour_count = 100;

/// The profiles' coordinates along `sketch_size` orthonormal directions of high variance.
Matrix compute_sketch(const Matrix& profiles, const RunContext& run) {
  const Index size = std::min(sketch_size, profiles.cols());
  const Matrix mixed = Random(0).draw_normal_matrix(size, profiles.rows()) * profiles;
  return multiply_transposed(profiles, compute_svd(mixed.cast<double>()).right.cast<float>(), run);
}

}  // namespace

// Unit profiles with correlation r lie sqrt(2 - 2r) apart, and projection cannot increase a
// distance. Sorting along the first sketch direction and filtering on the sketch distance therefore
// excludes nearly every pair, without false negatives.
SparseMatrix build_correlation_graph(ConstMatrixRef expression, double threshold,
                                     const RunContext& run) {
  Matrix profiles = expression;
  standardise_rows(profiles);
  normalise_rows(profiles);
  const Matrix unsorted = compute_sketch(profiles, run);
  const Index gene_count = profiles.rows();
  std::vector<int> order = make_index_range(gene_count);
  std::ranges::stable_sort(order, {}, [&](int gene) { return unsorted(gene, 0); });
  Matrix sketch(gene_count, unsorted.cols());
  for (Index index = 0; index < gene_count; ++index) sketch.row(index) = unsorted.row(order[index]);
  const Vector half_squares = sketch.rowwise().squaredNorm() / 2;
  constexpr float rounding_margin = 1e-5F;
  const float max_half_squared_distance = 1 - static_cast<float>(threshold) + rounding_margin;
  const float max_distance = std::sqrt(2 * max_half_squared_distance);

  std::vector<std::vector<Triplet>> neighbours(gene_count);
  run.parallel_blocks(gene_count, genes_per_window, [&](Index first, Index size) {
    Index end = first + size;
    while (end < gene_count && sketch(end, 0) - sketch(first + size - 1, 0) <= max_distance) ++end;
    const Matrix inner =
        sketch.middleRows(first, size) * sketch.middleRows(first, end - first).transpose();
    std::vector<Triplet> candidates;
    for (Index index = first; index < first + size; ++index) {
      candidates.clear();
      const float* products = inner.row(index - first).data();
      const float limit = max_half_squared_distance - half_squares[index];
      for (Index other = index + 1; other < end; ++other) {
        if (half_squares[other] - products[other - first] > limit) continue;
        const float correlation = profiles.row(order[index]).dot(profiles.row(order[other]));
        if (correlation > threshold)
          candidates.emplace_back(order[index], order[other], correlation);
      }
      const auto retained_end =
          candidates.begin() + std::min(max_neighbour_count, std::ssize(candidates));
      std::ranges::nth_element(candidates, retained_end, {}, [](const Triplet& pair) {
        return std::pair(-pair.value(), pair.col());
      });
      neighbours[index].assign(candidates.begin(), retained_end);
    }
  });

  std::vector<Triplet> pairs;
  for (const auto& candidates : neighbours) {
    for (const Triplet& pair : candidates) {
      pairs.push_back(pair);
      pairs.emplace_back(pair.col(), pair.row(), pair.value());
    }
  }
  SparseMatrix graph(gene_count, gene_count);
  graph.setFromTriplets(pairs.begin(), pairs.end());
  return graph;
}

}  // namespace regwire
