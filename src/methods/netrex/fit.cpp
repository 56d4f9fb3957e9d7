#include <fmt/format.h>

#include "methods/netrex/objective.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

void require_at_least(std::string_view name, double value, double min_value) {
  if (value >= min_value) return;
  throw UsageError(fmt::format("`{}` ({}) must be at least {}", name, value, min_value));
}

void validate_netrex_options(const Sparsity& sparsity, const NetrexOptions& options) {
  if (const auto* prices = std::get_if<EdgePrices>(&sparsity)) {
    if (prices->change < 0 || prices->change > prices->edge) {
      throw UsageError(fmt::format("`change_price` ({}) must be in [0, `edge_price` = {}]",
                                   prices->change, prices->edge));
    }
  } else if (const auto budgets = std::get<EdgeBudgets>(sparsity);
             budgets.keep < 0 || budgets.add < 0) {
    throw UsageError(fmt::format("the edge budgets (keep = {}, add = {}) must not be negative",
                                 budgets.keep, budgets.add));
  }
  require_at_least("start_sweeps", options.start_sweeps, 1);
  require_at_least("max_iterations", options.max_iterations.value_or(1), 1);
  require_at_least("graph_weight", options.graph_weight, 0);
  require_at_least("strength_ridge", options.strength_ridge, 0);
  require_at_least("activity_ridge", options.activity_ridge, 0);
  require_at_least("strength_bound", options.strength_bound.value_or(0), 0);
  require_at_least("activity_bound", options.activity_bound.value_or(0), 0);
}

void validate_netrex_data(ConstMatrixRef expression, const SparseMatrix& prior,
                          const SparseMatrix& gene_graph, const Vector& sample_weights) {
  const Index gene_count = expression.rows();
  if (expression.size() == 0 || prior.cols() == 0) {
    throw InputError(
        fmt::format("NetREX requires non-empty data, but there are {} genes, {} samples and {} TFs",
                    gene_count, expression.cols(), prior.cols()));
  }
  if (prior.rows() != gene_count) {
    throw InputError(fmt::format("shape mismatch: the prior has {} rows, and the expression {}",
                                 prior.rows(), gene_count));
  }
  if (gene_graph.size() > 0 &&
      (gene_graph.rows() != gene_count || gene_graph.cols() != gene_count)) {
    throw InputError(fmt::format("shape mismatch: the gene graph is {} x {}; expected {} x {}",
                                 gene_graph.rows(), gene_graph.cols(), gene_count, gene_count));
  }
  if (sample_weights.size() > 0 && sample_weights.size() != expression.cols()) {
    throw InputError(fmt::format("shape mismatch: there are {} sample weights for {} samples",
                                 sample_weights.size(), expression.cols()));
  }
  if (!std::isfinite(expression.sum())) throw InputError("expression values must be finite");
}

}  // namespace

NetrexFit fit_netrex(ConstMatrixRef expression, const SparseMatrix& prior, const Sparsity& sparsity,
                     const NetrexOptions& options, const RunContext& run,
                     const SparseMatrix& gene_graph, const Vector& sample_weights) {
  validate_netrex_options(sparsity, options);
  validate_netrex_data(expression, prior, gene_graph, sample_weights);
  const netrex_detail::Objective objective(expression, prior, sparsity, options, gene_graph,
                                           sample_weights, run);
  return options.solver == NetrexSolver::palm ? solve_by_palm(objective)
                                              : solve_by_blocks(objective);
}

}  // namespace regwire
