#include "methods/perturb/ridge_map.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

/// The nonzero eigenpairs of `rows^T * rows`.
struct SampleBasis {
  VectorD eigenvalues;
  Matrix vectors;  ///< One unit vector per row.
};

SampleBasis compute_sample_basis(const Matrix& rows, const RunContext& run) {
  // Below this fraction of the largest eigenvalue, a single-precision Gram matrix is rounding
  // error.
  constexpr double min_relative_eigenvalue = 1e-6;
  const bool is_wide = rows.rows() < rows.cols();
  const SymmetricEigen eigen =
      decompose_symmetric(is_wide ? compute_row_gram(rows, run) : compute_column_gram(rows, run));
  const Index rank = (eigen.values.array() > min_relative_eigenvalue * eigen.values[0]).count();
  SampleBasis basis{eigen.values.head(rank), eigen.vectors.topRows(rank).cast<float>()};
  if (is_wide) {
    basis.vectors = multiply(basis.vectors, rows, run);
    normalise_rows(basis.vectors);
  }
  return basis;
}

/// Maximises the likelihood of y ~ N(0, s (K + penalty I)) over a grid, with the scale s of each
/// response profiled out. K is the matrix that `basis` decomposes.
double select_penalty(ConstMatrixRef responses, const SampleBasis& basis, const RunContext& run) {
  constexpr Index max_response_count = 600;  // One parameter needs no more.
  constexpr int steps_per_decade = 4;
  constexpr int min_exponent = -6;
  constexpr int max_exponent = 4;
  std::vector<int> rows = make_index_range(responses.rows());
  std::erase_if(rows, [&](int row) { return responses.row(row).isZero(); });
  rows = select_elements(rows, make_spaced_indices(std::ssize(rows), max_response_count));
  Matrix residuals = responses(rows, Eigen::all);
  const Matrix coordinates = multiply_transposed(residuals, basis.vectors, run);
  residuals -= multiply(coordinates, basis.vectors, run);
  const MatrixD squared_coordinates = coordinates.cast<double>().cwiseAbs2();
  const VectorD squared_residuals = residuals.rowwise().squaredNorm().cast<double>();
  const auto dimension = static_cast<double>(responses.cols() - 1);
  const double residual_dimension = dimension - static_cast<double>(basis.eigenvalues.size());

  double best_penalty = 1;
  double min_deviance = std::numeric_limits<double>::infinity();
  for (int step = min_exponent * steps_per_decade; step <= max_exponent * steps_per_decade;
       ++step) {
    const double penalty = std::pow(10.0, static_cast<double>(step) / steps_per_decade);
    const VectorD variances = basis.eigenvalues.array() + penalty;
    const VectorD scales =
        squared_coordinates * variances.cwiseInverse() + squared_residuals / penalty;
    const double deviance = dimension * scales.array().log().mean() +
                            variances.array().log().sum() + residual_dimension * std::log(penalty);
    if (deviance < min_deviance) {
      min_deviance = deviance;
      best_penalty = penalty;
    }
  }
  return best_penalty;
}

}  // namespace

RidgeMap fit_ridge_map(ConstMatrixRef responses, ConstMatrixRef predictors,
                       const Vector& prior_variances, const RunContext& run) {
  const SampleBasis basis =
      compute_sample_basis(prior_variances.cwiseSqrt().asDiagonal() * predictors, run);
  const double penalty = select_penalty(responses, basis, run);
  const Vector precisions = (basis.eigenvalues.array() + penalty).inverse().cast<float>();
  const Matrix loadings = prior_variances.asDiagonal() *
                          multiply_transposed(predictors, basis.vectors, run) *
                          precisions.asDiagonal();
  return {multiply(loadings, basis.vectors, run), penalty};
}

}  // namespace regwire
