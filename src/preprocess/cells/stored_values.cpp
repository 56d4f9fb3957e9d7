#include "preprocess/cells/stored_values.hpp"

#include "numeric/linear_algebra.hpp"

namespace regwire {

StoredValues::StoredValues(const CellMatrix& cells, Index first, Index size, const RunContext& run)
    : dense_(cells.dense.middleCols(cells.sparse ? 0 : first, cells.sparse ? 0 : size)) {
  if (cells.sparse) sparse_.emplace(cells.sparse->read_sparse(first, size, run), run);
}

Matrix StoredValues::multiply_gene_weights(ConstMatrixRef weights, const RunContext& run) const {
  if (sparse_) return sparse_->multiply_gene_weights(weights, run);
  Matrix result(dense_.cols(), weights.cols());
  run.parallel_blocks(dense_.cols(), 1024, [&](Index first, Index size) {
    result.middleRows(first, size).noalias() = dense_.middleCols(first, size).transpose() * weights;
  });
  return result;
}

Matrix StoredValues::multiply_sample_weights(ConstMatrixRef weights, const RunContext& run) const {
  return sparse_ ? sparse_->multiply_sample_weights(weights, run) : multiply(dense_, weights, run);
}

}  // namespace regwire
