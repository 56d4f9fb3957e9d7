#pragma once

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// `left * right`, in blocks of rows on the run's threads.
[[nodiscard]] Matrix multiply(ConstMatrixRef left, ConstMatrixRef right, const RunContext& run);

/// `left * right.transpose()`: the inner product of every row of `left` with every row of `right`.
[[nodiscard]] Matrix multiply_transposed(ConstMatrixRef left, ConstMatrixRef right,
                                         const RunContext& run);

/// `rows * rows.transpose()`, at half the cost of `multiply_transposed`.
[[nodiscard]] MatrixD compute_row_gram(ConstMatrixRef rows, const RunContext& run);

/// `columns.transpose() * columns`, summed over blocks of rows in double precision.
[[nodiscard]] MatrixD compute_column_gram(ConstMatrixRef columns, const RunContext& run);

struct SymmetricEigen {
  VectorD values;   ///< Largest first.
  MatrixD vectors;  ///< One unit eigenvector per row.
};

[[nodiscard]] SymmetricEigen decompose_symmetric(MatrixD symmetric);

/// The thin decomposition `left * values.asDiagonal() * right`, largest value first.
struct Svd {
  MatrixD left;
  VectorD values;
  MatrixD right;
};

[[nodiscard]] Svd compute_svd(MatrixD matrix);

/// Solves `gram * x = right` for a positive semidefinite `gram`: by Cholesky, or for the solution
/// of least norm when `gram` is singular.
[[nodiscard]] MatrixD solve_gram(const MatrixD& gram, const MatrixD& right);

/// Gives each row mean 0 and variance 1. A constant row becomes 0.
void standardise_rows(Matrix& matrix);

/// Gives each row norm 1. A row of zeros stays so.
void normalise_rows(Matrix& matrix);

}  // namespace regwire
