#include "methods/infer/training.hpp"

#include <algorithm>

#include "core/indices.hpp"
#include "methods/infer/edge_attributes.hpp"

namespace regwire::inference {
namespace {

std::vector<int> invert_permutation(const std::vector<int>& order) {
  std::vector<int> inverse(order.size());
  for (int index = 0; index < std::ssize(order); ++index) inverse[order[index]] = index;
  return inverse;
}

/// Largest regulon first, so that assigning consecutive TFs to folds balances the folds.
std::vector<int> sort_tfs(const std::vector<PriorSource>& priors, const std::vector<int>& gene_rows,
                          const std::vector<int>& tf_rows) {
  struct SortKey {
    std::int64_t negated_size = 0;
    std::int64_t target_row_sum = 0;
    int own_row = -1;
  };
  std::vector<SortKey> keys;
  keys.reserve(tf_rows.size());
  for (const int gene : tf_rows) keys.push_back({.own_row = gene < 0 ? -1 : gene_rows[gene]});
  for (const PriorSource& prior : priors) {
    for (Index gene = 0; gene < prior.confidences.rows(); ++gene) {
      for (SparseMatrix::InnerIterator edge(prior.confidences, gene); edge; ++edge) {
        --keys[edge.col()].negated_size;
        keys[edge.col()].target_row_sum += gene_rows[gene];
      }
    }
  }
  std::vector<int> tfs = make_index_range(std::ssize(tf_rows));
  std::ranges::stable_sort(tfs, {}, [&](int tf) {
    return std::tuple(keys[tf].negated_size, keys[tf].target_row_sum, keys[tf].own_row);
  });
  return tfs;
}

/// Fits the priors `sources`. It frees the previous fit first, which halves the peak memory.
void refit_model(TrainedModel& trained, const Problem& problem, const std::vector<int>& sources,
                 const RunContext& run) {
  trained.estimator.reset();
  trained.clusters.reset();
  Labels labels = sources.size() == problem.priors.size()
                      ? problem.labels
                      : join_priors(select_elements(problem.priors, sources), problem.gene_rows,
                                    problem.tf_columns);
  trained.clusters = std::make_unique<GeneClusters>(
      cluster_genes(problem.embedding, sparsify_labels(std::move(labels)), problem.tf_rows, run));
  trained.estimator = std::make_unique<Estimator>(fit_estimator(*trained.clusters, run));
}

/// Those of the fitted `sources` that pass the test or are too small for it; all if none passes.
std::vector<int> select_priors(const Problem& problem, const Estimator& estimator,
                               const std::vector<int>& sources, const RunContext& run) {
  std::vector<int> selected;
  bool is_any_significant = false;
  for (Index index = 0; index < std::ssize(sources); ++index) {
    const bool is_significant = test_source(estimator, index, run).is_significant;
    const bool is_testable = problem.priors[sources[index]]->confidences.nonZeros() >=
                             hyperparameters.prior_test.min_testable_edge_count;
    is_any_significant |= is_significant;
    if (is_significant || !is_testable) selected.push_back(sources[index]);
  }
  return is_any_significant ? selected : sources;
}

}  // namespace

Problem make_problem(ConstMatrixRef expression, const std::vector<PriorSource>& priors,
                     const std::vector<int>& tf_rows, const RunContext& run) {
  Problem problem{.embedding = embed_genes(expression, run)};
  problem.gene_rows = invert_permutation(problem.embedding.genes);
  problem.tfs = sort_tfs(priors, problem.gene_rows, tf_rows);
  problem.tf_columns = invert_permutation(problem.tfs);
  for (const int tf : problem.tfs) {
    problem.tf_rows.push_back(tf_rows[tf] < 0 ? -1 : problem.gene_rows[tf_rows[tf]]);
  }
  for (const PriorSource& prior : priors) problem.priors.push_back(&prior);
  problem.labels = join_priors(problem.priors, problem.gene_rows, problem.tf_columns);
  problem.has_independent_prior = std::ranges::any_of(priors, [](const PriorSource& prior) {
    return prior.is_independent && prior.confidences.nonZeros() > 0;
  });
  return problem;
}

TrainedModel train_model(const Problem& problem, const RunContext& run) {
  std::vector<int> sources = make_index_range(std::ssize(problem.priors));
  if (problem.has_independent_prior) {
    std::erase_if(sources, [&](int source) { return !problem.priors[source]->is_independent; });
  }
  TrainedModel trained{.is_prior_used = std::vector<bool>(problem.priors.size())};
  refit_model(trained, problem, sources, run);
  if (sources.size() > 1) {
    const std::size_t previous_count = sources.size();
    sources = select_priors(problem, *trained.estimator, sources, run);
    if (sources.size() < previous_count) refit_model(trained, problem, sources, run);
  }
  for (const int source : sources) trained.is_prior_used[source] = true;
  if (trained.estimator->test.is_significant && has_varying_attributes(trained.clusters->labels)) {
    const Vector reliabilities = trained.estimator->reliability.true_fraction;
    trained.estimator.reset();
    trained.clusters->labels.set_weights(reliabilities);
    trained.estimator = std::make_unique<Estimator>(fit_estimator(*trained.clusters, run));
  }
  return trained;
}

}  // namespace regwire::inference
