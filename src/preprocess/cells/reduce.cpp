#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/truncated_pca.hpp"
#include "preprocess/cells/stored_values.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "regwire/preprocess/preprocess.hpp"

namespace regwire {
namespace {

/// Each TF's activity is one direction in gene space, so the rank must exceed the number of TFs.
Index choose_default_rank(const Dataset& data) {
  const Index rank = std::ssize(data.tfs) * 9 / 8 + 64;
  return std::clamp<Index>(rank, 320, 1536) / 64 * 64;
}

/// A random subset of very many sparse cells, which bounds the memory of their copy.
std::optional<CellMatrix> draw_cell_subset(const CellMatrix& cells, const RunContext& run) {
  // Fewer cost accuracy: on shallow simulated cells, 30,000 of 100,000 lost about 0.08 of AUPR.
  constexpr Index max_cell_count = 100'000;
  if (!cells.sparse || cells.sample_count() <= max_cell_count) return {};
  std::vector<int> indices =
      Random(run.seed(), "reduced cells").draw_permutation(cells.sample_count());
  indices.resize(max_cell_count);
  std::ranges::sort(indices);
  CellMatrix subset = cells;
  subset.retain_samples(indices);
  return subset;
}

/// The genes' partial correlation matrix given batch and depth, as an implicit linear operator.
class CorrelationOperator {
 public:
  CorrelationOperator(const CellMatrix& cells, const Matrix& depth_basis,
                      const VectorD& standard_deviation, const RunContext& run)
      : values_(cells, 0, cells.sample_count(), run),
        nuisance_(cells.nuisance),
        depth_basis_(depth_basis) {
    const VectorD length =
        standard_deviation * std::sqrt(static_cast<double>(cells.sample_count()));
    scale_ = (length.array() > 0).select(length.cwiseInverse(), 0.0).cast<float>();
  }

  [[nodiscard]] Matrix apply(const Matrix& vectors, const RunContext& run) const {
    constexpr Index columns_per_pass = 384;
    Matrix result(vectors.rows(), vectors.cols());
    for (Index first = 0; first < vectors.cols(); first += columns_per_pass) {
      const Index size = std::min(columns_per_pass, vectors.cols() - first);
      Matrix scores = values_.multiply_gene_weights(
          Matrix(scale_.asDiagonal() * vectors.middleCols(first, size)), run);
      nuisance_.regress_out(scores, depth_basis_);
      result.middleCols(first, size) =
          scale_.asDiagonal() * values_.multiply_sample_weights(scores, run);
    }
    return result;
  }

 private:
  StoredValues values_;
  const Nuisance& nuisance_;
  const Matrix& depth_basis_;
  Vector scale_;
};

Matrix compute_residuals(const CellMatrix& cells, const NuisanceFit& fit, const Matrix& basis) {
  Matrix residuals = cells.sparse ? cells.sparse->read_dense(make_index_range(cells.gene_count()),
                                                             make_index_range(cells.sample_count()))
                                  : cells.dense;
  residuals.noalias() -= fit.depth_slopes * basis.transpose();
  for (Index gene = 0; gene < residuals.rows(); ++gene) {
    for (Index cell = 0; cell < residuals.cols(); ++cell) {
      residuals(gene, cell) -=
          static_cast<float>(fit.batch_means(gene, cells.nuisance.batches[cell]));
    }
  }
  return residuals;
}

/// The mean of each gene's values as `project_samples` sees them.
Vector compute_gene_means(const CellMatrix& cells, const NuisanceFit& fit) {
  const VectorD batch_sums =
      cells.batch_effects.cast<double>() * cells.nuisance.count_batch_cells();
  const Vector depth = cells.nuisance.depth.colwise().mean().transpose();
  // A lazy product, because there may be no depth terms and BLAS rejects an empty product.
  return (fit.means - batch_sums / static_cast<double>(cells.sample_count())).cast<float>() -
         cells.depth_effects.lazyProduct(depth);
}

}  // namespace

std::optional<Index> choose_component_count(const Dataset& data) {
  if (!data.expression.is_streamed()) return std::nullopt;
  const std::optional<int> requested = data.expression.cells().components;
  if (data.expression.sample_count() <= requested.value_or(max_unreduced_sample_count))
    return std::nullopt;
  return requested.value_or(choose_default_rank(data));
}

ReducedExpression reduce_expression(const Dataset& data, const RunContext& run) {
  if (!data.expression.is_streamed()) return {data.expression.shared_dense(), {}};
  const std::optional<Index> rank = choose_component_count(data);
  const std::optional<CellMatrix> subset =
      rank ? draw_cell_subset(data.expression.cells(), run) : std::nullopt;
  const CellMatrix& cells = subset ? *subset : data.expression.cells();
  const Matrix depth_basis = cells.nuisance.compute_depth_basis();
  const NuisanceFit fit = fit_nuisance(cells, depth_basis, run);
  if (!(fit.standard_deviation.array() > 0).any())
    throw InputError("no gene varies between these cells");
  Matrix values;
  std::optional<Reduction> reduction;
  if (rank) {
    const CorrelationOperator correlations(cells, depth_basis, fit.standard_deviation, run);
    const Matrix scores = compute_leading_scores(
        [&](const Matrix& vectors) { return correlations.apply(vectors, run); }, cells.gene_count(),
        *rank, run, "Reducing the cells");
    reduction = {*rank, scores.cast<double>().squaredNorm() / static_cast<double>(scores.rows())};
    values = rotate_into_surrogates(scores, *rank + 1, run);
    // Restore each gene's full variance, so that weights fitted here apply to the real cells.
    standardise_rows(values);
    values.array().colwise() *= fit.standard_deviation.cast<float>().array();
  } else {
    values = compute_residuals(cells, fit, depth_basis);
  }
  values.colwise() += compute_gene_means(cells, fit);
  return {std::make_shared<const Matrix>(std::move(values)), reduction};
}

}  // namespace regwire
