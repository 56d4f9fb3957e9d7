#include "numeric/linear_algebra.hpp"

#include <gtest/gtest.h>

#include "regwire/core/random.hpp"

namespace regwire {
namespace {

TEST(LinearAlgebra, BlockedProductsEqualEigenProductsAtAnyThreadCount) {
  const Matrix x = Random(1).draw_normal_matrix(300, 110);
  const RunContext serial({.threads = 1});
  const RunContext parallel({.threads = 3});
  const Matrix outer = x * x.transpose();
  const Matrix inner = x.transpose() * x;
  EXPECT_TRUE(multiply_transposed(x, x, parallel).isApprox(outer));
  EXPECT_TRUE(compute_row_gram(x, parallel).cast<float>().isApprox(outer));
  EXPECT_TRUE(compute_column_gram(x, parallel).cast<float>().isApprox(inner));
  EXPECT_EQ(multiply(x, inner, serial), multiply(x, inner, parallel));
  EXPECT_EQ(compute_column_gram(x, serial), compute_column_gram(x, parallel));
}

TEST(LinearAlgebra, DecompositionsReconstructTheMatrix) {
  for (const auto& [rows, columns] : {std::pair(9, 4), {4, 9}}) {
    const MatrixD x = Random(2).draw_normal_matrix(rows, columns).cast<double>();
    const Svd factors = compute_svd(x);
    EXPECT_TRUE(MatrixD(factors.left * factors.values.asDiagonal() * factors.right).isApprox(x));
    const MatrixD gram = x * x.transpose();
    const SymmetricEigen eigen = decompose_symmetric(gram);
    EXPECT_TRUE(eigen.values.head(4).isApprox(factors.values.cwiseAbs2()));
    EXPECT_TRUE(MatrixD(eigen.vectors.transpose() * eigen.values.asDiagonal() * eigen.vectors)
                    .isApprox(gram));
  }
}

TEST(LinearAlgebra, ASingularSystemGetsTheMinimumNormSolution) {
  EXPECT_TRUE(solve_gram(MatrixD{{2, 1}, {1, 3}}, MatrixD{{4}, {7}}).isApprox(MatrixD{{1}, {2}}));
  EXPECT_TRUE(solve_gram(MatrixD::Ones(2, 2), MatrixD{{2}, {2}}).isApprox(MatrixD::Ones(2, 1)));
}

TEST(LinearAlgebra, AConstantRowStandardisesToZero) {
  Matrix rows{{0.1F, 0.1F, 0.1F, 0.1F}, {1, 1, 5, 5}};
  standardise_rows(rows);
  EXPECT_EQ(rows, (Matrix{{0, 0, 0, 0}, {-1, -1, 1, 1}}));
}

}  // namespace
}  // namespace regwire
