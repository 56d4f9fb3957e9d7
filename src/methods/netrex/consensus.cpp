#include <fmt/format.h>

#include "core/tasks.hpp"
#include "methods/netrex/ranking.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

using namespace netrex_detail;

struct RankedFit {
  std::vector<ConsensusEdge> edges;
  std::vector<double> objective;
  bool converged = false;
};

/// The checkpoint format: `converged`, the trace's length, the trace, then (gene, TF) pairs.
std::vector<double> serialize_fit(const RankedFit& fit) {
  std::vector<double> numbers{fit.converged ? 1.0 : 0.0, static_cast<double>(fit.objective.size())};
  numbers.insert(numbers.end(), fit.objective.begin(), fit.objective.end());
  for (const ConsensusEdge& edge : fit.edges) {
    numbers.push_back(edge.gene);
    numbers.push_back(edge.tf);
  }
  return numbers;
}

RankedFit deserialize_fit(const std::vector<double>& numbers) {
  const auto trace_end = numbers.begin() + 2 + static_cast<Index>(numbers[1]);
  RankedFit fit{{}, {numbers.begin() + 2, trace_end}, numbers[0] != 0};
  for (auto pair = trace_end; pair != numbers.end(); pair += 2) {
    fit.edges.push_back({static_cast<int>(pair[0]), static_cast<int>(pair[1]), 0, 1});
  }
  return fit;
}

/// Returns `count` rows of bootstrap counts, resampled from the multiplicities `fitted`. If `count`
/// is 0, returns one row of ones.
Matrix draw_ranking_weights(const Vector& fitted, int count, Random& random) {
  if (count == 0) return Matrix::Ones(1, fitted.size());
  std::vector<Index> drawn;
  for (Index sample = 0; sample < fitted.size(); ++sample) {
    drawn.insert(drawn.end(), static_cast<std::size_t>(fitted[sample]), sample);
  }
  Matrix weights = Matrix::Zero(count, fitted.size());
  for (Index draw = 0; draw < weights.size(); ++draw) {
    weights(draw % count, drawn[random.draw_index(std::ssize(drawn))]) += 1;
  }
  return weights;
}

}  // namespace

NetrexConsensus compute_netrex_consensus(ConstMatrixRef expression, const SparseMatrix& prior,
                                         const std::vector<NetrexSetting>& grid,
                                         int bootstrap_count, const RunContext& run,
                                         const SparseMatrix& gene_graph) {
  if (grid.empty() || bootstrap_count < 0) {
    throw UsageError(
        fmt::format("a consensus requires a non-empty grid (it has {} settings) and a non-negative "
                    "`bootstraps` ({})",
                    grid.size(), bootstrap_count));
  }
  const Index fits_per_setting = std::max(bootstrap_count, 1);
  const Index sample_count = expression.cols();
  auto task_results = compute_tasks<double>(
      run, "NetREX fits", std::ssize(grid) * fits_per_setting, [&](Index task) {
        const auto& [sparsity, options] = grid[task / fits_per_setting];
        Random random(run.seed(), "netrex bootstrap", task);
        const Vector weights = bootstrap_count > 0 ? random.draw_bootstrap_counts(sample_count)
                                                   : Vector::Ones(sample_count);
        const NetrexFit fit =
            fit_netrex(expression, prior, sparsity, options, run, gene_graph, weights);
        const Matrix confidences = compute_edge_confidences(
            expression, fit, draw_ranking_weights(weights, options.ranking_resamples, random), run);
        return serialize_fit(
            {rank_edges(fit.strengths, confidences), fit.objective, fit.converged});
      });

  NetrexConsensus consensus;
  std::vector<std::vector<std::vector<ConsensusEdge>>> lists(grid.size());
  for (Index task = 0; task < std::ssize(task_results); ++task) {
    RankedFit fit = deserialize_fit(std::exchange(task_results[task], {}));
    lists[task / fits_per_setting].push_back(std::move(fit.edges));
    consensus.objectives.push_back(std::move(fit.objective));
    if (!fit.converged) ++consensus.unconverged_fit_count;
  }
  std::vector<std::vector<ConsensusEdge>> by_setting(grid.size());
  run.parallel_for(std::ssize(grid),
                   [&](Index index) { by_setting[index] = merge_rankings(lists[index]); });
  consensus.edges = merge_rankings(by_setting);
  return consensus;
}

}  // namespace regwire
