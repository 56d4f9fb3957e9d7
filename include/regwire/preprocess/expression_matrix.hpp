#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

struct CellMatrix;

/// Preprocessed expression, genes x samples: finite, on a log scale, neither centred nor scaled.
/// One interface for dense and sparse storage. It is immutable, and copies share the values.
class ExpressionMatrix {
 public:
  ExpressionMatrix() : ExpressionMatrix(Matrix()) {}

  /// @param component_count `CellOptions::components`
  explicit ExpressionMatrix(Matrix values, std::optional<int> component_count = {});
  explicit ExpressionMatrix(std::shared_ptr<const CellMatrix> cells) : cells_(std::move(cells)) {}

  [[nodiscard]] Index gene_count() const;
  [[nodiscard]] Index sample_count() const;

  /// True for single cells and for very many bulk samples. Such a matrix is read in blocks or
  /// through products, and methods are fitted on the output of `reduce_expression`.
  [[nodiscard]] bool is_streamed() const { return cells_ != nullptr; }

  /// All values. Requires `!is_streamed()`.
  [[nodiscard]] const Matrix& dense() const { return *dense_; }
  [[nodiscard]] const std::shared_ptr<const Matrix>& shared_dense() const { return dense_; }

  /// The storage, for the library's own kernels. Requires `is_streamed()`.
  [[nodiscard]] const CellMatrix& cells() const { return *cells_; }

  /// The values of `genes` in `samples`.
  [[nodiscard]] Matrix get_block(const std::vector<int>& genes,
                                 const std::vector<int>& samples) const;

  /// `map` (any rows x genes) times this matrix.
  [[nodiscard]] Matrix project_samples(ConstMatrixRef map, const RunContext& run) const;

 private:
  std::shared_ptr<const Matrix> dense_;
  std::shared_ptr<const CellMatrix> cells_;
};

}  // namespace regwire
