#include "numeric/linear_algebra.hpp"

#include <algorithm>
#include <cmath>
#include <new>

#include <fmt/format.h>
#include <lapacke.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr Index rows_per_block = 256;
/// Pivots and eigenvalues below this fraction of the maximum count as zero.
constexpr double rank_tolerance = 1e-12;

void require_success(int info, std::string_view operation) {
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  if (info == 0) return;
  throw InputError(
      fmt::format("the {} failed (LAPACK info = {}); all values must be finite", operation, info));
}

}  // namespace

Matrix multiply(ConstMatrixRef left, ConstMatrixRef right, const RunContext& run) {
  Matrix result(left.rows(), right.cols());
  run.parallel_blocks(left.rows(), rows_per_block, [&](Index first, Index size) {
    result.middleRows(first, size).noalias() = left.middleRows(first, size) * right;
  });
  return result;
}

Matrix multiply_transposed(ConstMatrixRef left, ConstMatrixRef right, const RunContext& run) {
  Matrix result(left.rows(), right.rows());
  run.parallel_blocks(left.rows(), rows_per_block, [&](Index first, Index size) {
    result.middleRows(first, size).noalias() = left.middleRows(first, size) * right.transpose();
  });
  return result;
}

MatrixD compute_row_gram(ConstMatrixRef rows, const RunContext& run) {
  MatrixD gram(rows.rows(), rows.rows());
  run.parallel_blocks(rows.rows(), rows_per_block, [&](Index first, Index size) {
    const Matrix product =
        rows.middleRows(first, size) * rows.bottomRows(rows.rows() - first).transpose();
    gram.block(first, first, size, product.cols()) = product.cast<double>();
  });
  return gram.selfadjointView<Eigen::Upper>();
}

MatrixD compute_column_gram(ConstMatrixRef columns, const RunContext& run) {
  constexpr Index rows_per_sum = 2048;
  constexpr Index columns_per_block = 96;
  const Index column_count = columns.cols();
  MatrixD gram = MatrixD::Zero(column_count, column_count);
  run.parallel_blocks(column_count, columns_per_block, [&](Index first, Index size) {
    Matrix product;
    for (Index row = 0; row < columns.rows(); row += rows_per_sum) {
      const auto rows = columns.middleRows(row, std::min(rows_per_sum, columns.rows() - row));
      product.noalias() =
          rows.middleCols(first, size).transpose() * rows.rightCols(column_count - first);
      gram.block(first, first, size, column_count - first) += product.cast<double>();
    }
  });
  return gram.selfadjointView<Eigen::Upper>();
}

// LAPACKE's row-major mode copies its operands. The calls below pass row-major storage as the
// column-major transpose instead.
SymmetricEigen decompose_symmetric(MatrixD symmetric) {
  const int size = static_cast<int>(symmetric.rows());
  if (size == 0) return {};
  VectorD values(size);
  require_success(
      LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', size, symmetric.data(), size, values.data()),
      "eigendecomposition");
  return {values.reverse(), symmetric.colwise().reverse()};
}

Svd compute_svd(MatrixD matrix) {
  const int row_count = static_cast<int>(matrix.rows());
  const int column_count = static_cast<int>(matrix.cols());
  const int rank = std::min(row_count, column_count);
  Svd result{MatrixD(row_count, rank), VectorD(rank), MatrixD(rank, column_count)};
  if (rank == 0) return result;
  // The factors of the transpose are swapped.
  require_success(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', column_count, row_count, matrix.data(),
                                 column_count, result.values.data(), result.right.data(),
                                 column_count, result.left.data(), rank),
                  "singular value decomposition");
  return result;
}

MatrixD solve_gram(const MatrixD& gram, const MatrixD& right) {
  const int size = static_cast<int>(gram.rows());
  if (size == 0) return right;
  MatrixD factor = gram;
  const int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', size, factor.data(), size);
  if (info == 0 &&
      (factor.diagonal().array().square() > rank_tolerance * gram.diagonal().array()).all()) {
    MatrixD solution = right;
    factor.triangularView<Eigen::Lower>().solveInPlace(solution);
    factor.transpose().triangularView<Eigen::Upper>().solveInPlace(solution);
    return solution;
  }
  const SymmetricEigen eigen = decompose_symmetric(gram);
  const VectorD inverse = (eigen.values.array() > rank_tolerance * std::abs(eigen.values[0]))
                              .select(eigen.values.cwiseInverse(), 0.0);
  const MatrixD rotated = inverse.asDiagonal() * (eigen.vectors * right);
  return eigen.vectors.transpose() * rotated;
}

void standardise_rows(Matrix& matrix) {
  Eigen::RowVectorXd row;
  for (Index index = 0; index < matrix.rows(); ++index) {
    row = matrix.row(index).cast<double>();
    row.array() -= row.mean();
    const double standard_deviation =
        std::sqrt(row.squaredNorm() / static_cast<double>(row.size()));
    matrix.row(index) = (row * (standard_deviation > 0 ? 1 / standard_deviation : 0)).cast<float>();
  }
}

void normalise_rows(Matrix& matrix) {
  for (Index index = 0; index < matrix.rows(); ++index) {
    const float norm = matrix.row(index).norm();
    if (norm > 0) matrix.row(index) /= norm;
  }
}

}  // namespace regwire
