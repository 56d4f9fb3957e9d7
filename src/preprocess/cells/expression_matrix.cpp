#include "regwire/preprocess/expression_matrix.hpp"

#include <algorithm>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "preprocess/cells/stored_values.hpp"

namespace regwire {

ExpressionMatrix::ExpressionMatrix(Matrix values, std::optional<int> component_count) {
  const Index row_count = values.rows();
  const Index column_count = values.cols();
  if (column_count <= component_count.value_or(max_unreduced_sample_count)) {
    dense_ = std::make_shared<const Matrix>(std::move(values));
    return;
  }
  cells_ = std::make_shared<const CellMatrix>(
      CellMatrix{.dense = std::move(values),
                 .nuisance = {std::vector<int>(column_count), 1, Matrix(column_count, 0)},
                 .batch_effects = Matrix::Zero(row_count, 1),
                 .depth_effects = Matrix(row_count, 0),
                 .components = component_count});
}

Index ExpressionMatrix::gene_count() const {
  return cells_ ? cells_->gene_count() : dense_->rows();
}

Index ExpressionMatrix::sample_count() const {
  return cells_ ? cells_->sample_count() : dense_->cols();
}

Matrix ExpressionMatrix::project_samples(ConstMatrixRef map, const RunContext& run) const {
  if (!cells_) return multiply(map, dense(), run);
  constexpr Index samples_per_pass = 4096;
  const CellMatrix& cells = *cells_;
  const Matrix weights = map.transpose();
  const Matrix by_batch = cells.batch_effects.transpose() * weights;
  const Matrix by_term = cells.depth_effects.transpose() * weights;
  Matrix result(map.rows(), sample_count());
  for (Index first = 0; first < sample_count(); first += samples_per_pass) {
    run.report_progress({"Scoring every cell", first, sample_count()});
    const Index size = std::min(samples_per_pass, sample_count() - first);
    Matrix scores = StoredValues(cells, first, size, run).multiply_gene_weights(weights, run);
    scores.noalias() -= cells.nuisance.depth.middleRows(first, size) * by_term;
    for (Index index = 0; index < size; ++index) {
      scores.row(index) -= by_batch.row(cells.nuisance.batches[first + index]);
    }
    result.middleCols(first, size) = scores.transpose();
  }
  run.report_progress({"Scoring every cell", sample_count(), sample_count()});
  return result;
}

Matrix ExpressionMatrix::get_block(const std::vector<int>& genes,
                                   const std::vector<int>& samples) const {
  if (!cells_) return dense()(genes, samples);
  const CellMatrix& cells = *cells_;
  if (!cells.sparse) return cells.dense(genes, samples);
  Matrix block = cells.sparse->read_dense(genes, samples);
  block.noalias() -= select_matrix_rows(cells.depth_effects, genes) *
                     select_matrix_rows(cells.nuisance.depth, samples).transpose();
  if (cells.nuisance.batch_count > 1) {
    block -= cells.batch_effects(genes, select_elements(cells.nuisance.batches, samples));
  }
  return block;
}

}  // namespace regwire
