#include "numeric/truncated_pca.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <Eigen/Cholesky>

#include "numeric/linear_algebra.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

/// `left' * right`, which must be symmetric. Double precision is needed for the range of its
/// eigenvalues.
MatrixD multiply_symmetric(const Matrix& residual_squares, const Matrix& right,
                           const RunContext& run) {
  constexpr Index rows_per_sum = 2048;
  const Index count = residual_squares.cols();
  MatrixD sums = MatrixD::Zero(count, count);
  for (Index row = 0; row < residual_squares.rows(); row += rows_per_sum) {
    const Index rows = std::min(rows_per_sum, residual_squares.rows() - row);
    const MatrixD a = residual_squares.middleRows(row, rows).cast<double>();
    const MatrixD b = right.middleRows(row, rows).cast<double>();
    run.parallel_blocks(count, 128, [&](Index first, Index size) {
      sums.block(first, first, size, count - first).noalias() +=
          a.middleCols(first, size).transpose() * b.rightCols(count - first);
    });
  }
  return sums.selfadjointView<Eigen::Upper>();
}

/// The triangular matrix that makes `columns` orthonormal when it multiplies them.
Matrix compute_orthonormaliser(const Matrix& columns, const RunContext& run) {
  MatrixD gram = multiply_symmetric(columns, columns, run);
  // The ridge shrinks linearly dependent columns towards 0, which data of low rank produce.
  gram.diagonal().array() += 1e-12 * gram.diagonal().maxCoeff() + 1e-30;
  const Eigen::LLT<MatrixD> factor(gram);
  return factor.matrixU().solve(MatrixD::Identity(gram.rows(), gram.cols())).cast<float>();
}

void multiply_in_place(Matrix& rows, const Matrix& upper, const RunContext& run) {
  run.parallel_blocks(rows.rows(), 512, [&](Index first, Index size) {
    const Matrix block = rows.middleRows(first, size) * upper.triangularView<Eigen::Upper>();
    rows.middleRows(first, size) = block;
  });
}

}  // namespace

Matrix compute_leading_scores(const SymmetricOperator& apply_operator, Index dimension, Index rank,
                              const RunContext& run, std::string_view stage) {
  const int pass_count = rank >= dimension ? 1 : 6;
  Matrix basis =
      rank >= dimension
          ? Matrix::Identity(dimension, dimension)
          : Matrix(Random(run.seed(), "cell subspace").draw_normal_matrix(dimension, rank) /
                   std::sqrt(static_cast<float>(dimension)));
  Matrix previous;
  run.report_progress({stage, 0, pass_count});
  Matrix image = apply_operator(basis);
  for (int pass = 1; pass < pass_count; ++pass) {
    run.report_progress({stage, pass, pass_count});
    // The Chebyshev polynomial damps eigenvalues between 0 and the smallest Rayleigh quotient.
    const float min_eigenvalue =
        std::max(0.0F, basis.cwiseProduct(image).colwise().sum().minCoeff());
    image -= min_eigenvalue / 2 * basis;
    if (pass > 1) image -= min_eigenvalue * min_eigenvalue / 16 * previous;
    const Matrix upper = compute_orthonormaliser(image, run);
    previous = std::exchange(basis, std::move(image));
    multiply_in_place(basis, upper, run);
    if (pass + 1 < pass_count) multiply_in_place(previous, upper, run);
    image = apply_operator(basis);
  }
  previous = Matrix();
  const SymmetricEigen eigen = decompose_symmetric(multiply_symmetric(basis, image, run));
  const Index retained_count = (eigen.values.array() > 1e-6 * eigen.values[0]).count();
  const Matrix whitener =
      (eigen.values.head(retained_count).cwiseSqrt().cwiseInverse().asDiagonal() *
       eigen.vectors.topRows(retained_count))
          .cast<float>();
  run.report_progress({stage, pass_count, pass_count});
  return multiply_transposed(image, whitener, run);
}

Matrix rotate_into_surrogates(const Matrix& scores, Index column_count, const RunContext& run) {
  Matrix rotation =
      Random(run.seed(), "stand-in columns").draw_normal_matrix(column_count, scores.cols());
  // A nearly square random matrix is ill-conditioned, so one round is not enough.
  for (int round = 0; round < 2; ++round) {
    rotation.rowwise() -= rotation.colwise().mean().eval();
    multiply_in_place(rotation, compute_orthonormaliser(rotation, run), run);
  }
  return multiply_transposed(scores, rotation, run);
}

}  // namespace regwire
