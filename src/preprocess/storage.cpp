#include "preprocess/storage.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

class OwnedCellSource : public CellSource {
 public:
  explicit OwnedCellSource(SparseSamples values) : values_(std::move(values)) {
    values_.makeCompressed();
  }

  [[nodiscard]] Index row_count() const override { return values_.rows(); }
  [[nodiscard]] Index cell_count() const override { return values_.cols(); }

  [[nodiscard]] SparseBlock read_block(Index first_cell, Index cell_count) const override {
    return {std::span(values_.outerIndexPtr() + first_cell, cell_count + 1),
            values_.innerIndexPtr(),
            values_.valuePtr(),
            {}};
  }

 private:
  SparseSamples values_;
};

SparseSamples compress_columns(const Matrix& dense, const RunContext& run) {
  constexpr Index samples_per_block = 64;
  std::vector<Index> starts(dense.cols() + 1);
  for (Index gene = 0; gene < dense.rows(); ++gene) {
    for (Index sample = 0; sample < dense.cols(); ++sample) {
      starts[sample + 1] += static_cast<Index>(dense(gene, sample) != 0);
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() > std::numeric_limits<int>::max()) {
    throw InputError("the cells have more than 2^31 nonzero values; use a subset of them");
  }
  SparseSamples sparse(dense.rows(), dense.cols());
  sparse.resizeNonZeros(starts.back());
  std::ranges::copy(starts, sparse.outerIndexPtr());
  run.parallel_blocks(dense.cols(), samples_per_block, [&](Index first, Index size) {
    for (int gene = 0; gene < dense.rows(); ++gene) {
      for (Index sample = first; sample < first + size; ++sample) {
        if (dense(gene, sample) == 0) continue;
        sparse.innerIndexPtr()[starts[sample]] = gene;
        sparse.valuePtr()[starts[sample]++] = dense(gene, sample);
      }
    }
  });
  return sparse;
}

}  // namespace

void wrap_sparse_values(Expression& expression) {
  auto* sparse = std::get_if<SparseSamples>(&expression.values);
  if (sparse == nullptr || expression.cell_source) return;
  expression.cell_source = std::make_shared<OwnedCellSource>(std::move(*sparse));
  expression.values = Matrix();
}

ExpressionSummary summarise_expression(const Expression& expression, const RunContext& run) {
  return expression.cell_source ? summarise_expression(*expression.cell_source, run)
                                : summarise_expression(std::get<Matrix>(expression.values), run);
}

Matrix extract_dense(Expression& expression, const RunContext& run) {
  if (!expression.cell_source) return std::get<Matrix>(std::move(expression.values));
  constexpr Index max_dense_value_count = 500'000'000;
  constexpr Index samples_per_block = 256;
  const auto source = std::move(expression.cell_source);
  if (source->row_count() * source->cell_count() > max_dense_value_count) {
    throw InputError(
        fmt::format("the sparse matrix of {} genes x {} samples has missing values or is not of "
                    "single cells, and "
                    "exceeds the limit of {} values for dense storage; select counts with `layer`, "
                    "or use a subset",
                    source->row_count(), source->cell_count(), max_dense_value_count));
  }
  Matrix dense = Matrix::Zero(source->row_count(), source->cell_count());
  run.parallel_blocks(dense.cols(), samples_per_block, [&](Index first, Index size) {
    const SparseBlock block = source->read_block(first, size);
    for (Index cell = 0; cell < size; ++cell) {
      for (int entry = block.starts[cell]; entry < block.starts[cell + 1]; ++entry) {
        dense(block.rows[entry], first + cell) += block.values[entry];
      }
    }
  });
  return dense;
}

void convert_to_sparse(Expression& expression, const RunContext& run) {
  expression.values = compress_columns(extract_dense(expression, run), run);
  wrap_sparse_values(expression);
}

}  // namespace regwire
