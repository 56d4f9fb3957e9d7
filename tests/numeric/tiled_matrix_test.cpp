#include "numeric/tiled_matrix.hpp"

#include <gtest/gtest.h>

#include "regwire/core/random.hpp"

namespace regwire {
namespace {

// The sizes end in a partial tile of genes, block of cells and panel of weights.
TEST(TiledMatrix, ProductsEqualDenseOnesAtAnyThreadCount) {
  Random random(3, "tiled cells");
  const Matrix dense = (random.draw_normal_matrix(530, 320).array() - 1.5F).max(0);
  const Matrix gene_weights = random.draw_normal_matrix(dense.rows(), 70);
  const Matrix cell_weights = random.draw_normal_matrix(dense.cols(), 70);

  const RunContext serial({.threads = 1});
  const RunContext parallel({.threads = 3});
  const TiledMatrix tiled(SparseSamples(dense.sparseView()), serial);
  const Matrix per_cell = tiled.multiply_gene_weights(gene_weights, serial);
  const Matrix per_gene = tiled.multiply_sample_weights(cell_weights, serial);
  EXPECT_TRUE(per_cell.isApprox(dense.transpose() * gene_weights));
  EXPECT_TRUE(per_gene.isApprox(dense * cell_weights));
  EXPECT_TRUE(per_cell == tiled.multiply_gene_weights(gene_weights, parallel));
  EXPECT_TRUE(per_gene == tiled.multiply_sample_weights(cell_weights, parallel));
}

}  // namespace
}  // namespace regwire
