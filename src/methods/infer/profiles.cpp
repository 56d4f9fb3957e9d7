#include "methods/infer/profiles.hpp"

#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "methods/infer/hyperparameters.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire::inference {
namespace {

Index choose_component_count(const VectorD& variances, Index gene_count) {
  constexpr double rank_tolerance = 1e-6;
  const auto& parameters = hyperparameters.profiles;
  const Index numerical_rank = (variances.array() > rank_tolerance * variances[0]).count();
  const Index gene_limit =
      std::max(gene_count / parameters.min_genes_per_component, parameters.min_component_limit);
  return std::clamp<Index>(numerical_rank, 1, std::min(parameters.max_component_count, gene_limit));
}

/// Genes x components; a column's norm is its singular value.
Matrix compute_principal_coordinates(ConstMatrixRef expression, const RunContext& run) {
  Matrix centred = expression;
  standardise_rows(centred);
  const Eigen::RowVectorXf means = centred.cast<double>().colwise().mean().cast<float>();
  centred.rowwise() -= means;

  const bool is_tall = centred.rows() >= centred.cols();
  const SymmetricEigen eigen = decompose_symmetric(is_tall ? compute_column_gram(centred, run)
                                                           : compute_row_gram(centred, run));
  const Index rank = choose_component_count(eigen.values, centred.rows());
  const Matrix axes = eigen.vectors.topRows(rank).cast<float>();
  if (is_tall) return multiply_transposed(centred, axes, run);
  return axes.transpose() *
         eigen.values.head(rank).cwiseMax(0).cwiseSqrt().cast<float>().asDiagonal();
}

Matrix scale_components(const Matrix& coordinates, const std::vector<int>& genes,
                        const Vector& scales) {
  Matrix profiles(coordinates.rows(), scales.size());
  for (Index row = 0; row < profiles.rows(); ++row) {
    profiles.row(row) =
        coordinates.row(genes[row]).head(scales.size()).cwiseProduct(scales.transpose());
  }
  normalise_rows(profiles);
  return profiles;
}

Matrix sum_member_profiles(const SparseMatrix& membership, const Matrix& profiles) {
  Matrix sums = membership * profiles;
  normalise_rows(sums);
  return sums;
}

}  // namespace

Profiles Profiles::combine_rows(const SparseMatrix& membership) const {
  return {sum_member_profiles(membership, leading), sum_member_profiles(membership, whitened),
          sum_member_profiles(membership, partially_whitened)};
}

Embedding embed_genes(ConstMatrixRef expression, const RunContext& run) {
  constexpr float min_singular_value = 1e-12F;
  const auto& parameters = hyperparameters.profiles;
  const Matrix coordinates = compute_principal_coordinates(expression, run);
  Embedding embedding;
  std::vector<int>& genes = embedding.genes;
  genes = make_index_range(coordinates.rows());
  const Vector loadings = coordinates.col(0).cwiseAbs();
  std::ranges::stable_sort(genes, {}, [&](int gene) { return loadings[gene]; });

  const Eigen::ArrayXf singular_values =
      coordinates.colwise().norm().transpose().cwiseMax(min_singular_value);
  const float median = singular_values[singular_values.size() / 2];
  const float ridge = parameters.whitening_ridge * median * median;
  const Index leading_count = std::min(parameters.leading_component_count, singular_values.size());
  embedding.profiles = {
      .leading = scale_components(
          coordinates, genes, singular_values.head(leading_count).pow(parameters.leading_exponent)),
      .whitened = scale_components(coordinates, genes, (singular_values.square() + ridge).rsqrt()),
      .partially_whitened = scale_components(
          coordinates, genes, singular_values.pow(parameters.partial_whitening_exponent))};
  embedding.levels.resize(coordinates.rows());
  embedding.deviations.resize(coordinates.rows());
  for (Index row = 0; row < coordinates.rows(); ++row) {
    const auto values = expression.row(genes[row]).array();
    embedding.levels[row] = values.mean();
    embedding.deviations[row] = std::sqrt((values - embedding.levels[row]).square().mean());
  }
  return embedding;
}

}  // namespace regwire::inference
