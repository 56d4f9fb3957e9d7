#pragma once

#include <memory>

#include "methods/infer/estimator.hpp"

namespace regwire::inference {

/// The inputs with genes and TFs in an order that depends only on the values.
struct Problem {
  Embedding embedding;
  std::vector<int> tfs;         ///< The TF of each column.
  std::vector<int> gene_rows;   ///< The row of each gene.
  std::vector<int> tf_columns;  ///< The column of each TF.
  std::vector<int> tf_rows;     ///< Per column: the row of the TF's own gene, or -1.
  std::vector<const PriorSource*> priors;
  Labels labels;  ///< Of all priors.
  bool has_independent_prior = true;
};

/// The result refers to `priors`.
[[nodiscard]] Problem make_problem(ConstMatrixRef expression,
                                   const std::vector<PriorSource>& priors,
                                   const std::vector<int>& tf_rows, const RunContext& run);

struct TrainedModel {
  std::unique_ptr<GeneClusters> clusters;
  std::unique_ptr<Estimator> estimator;
  std::vector<bool> is_prior_used;
};

/// Fits an estimator, and refits it with each edge weighted by its reliability. A prior is excluded
/// if it is not independent, or fails the test, and another prior is or passes.
[[nodiscard]] TrainedModel train_model(const Problem& problem, const RunContext& run);

}  // namespace regwire::inference
