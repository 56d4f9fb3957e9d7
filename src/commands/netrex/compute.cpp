#include "commands/common/activity_inputs.hpp"
#include "commands/common/regulator_columns.hpp"
#include "commands/netrex/grid.hpp"
#include "commands/netrex/tuning.hpp"
#include "core/indices.hpp"
#include "methods/activity/regulons.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/methods/least_squares.hpp"

namespace regwire {
namespace {

/// Genes x TFs, with each edge's stability as its value.
SparseMatrix to_stability_matrix(const Dataset& data, const std::vector<ConsensusEdge>& edges) {
  std::vector<Triplet> entries;
  for (const ConsensusEdge& edge : edges) entries.emplace_back(edge.gene, edge.tf, edge.stability);
  SparseMatrix network(data.pattern.rows(), data.pattern.cols());
  network.setFromTriplets(entries.begin(), entries.end());
  return network;
}

/// One fit to all samples on the fixed pattern of `network`, starting from its values.
NetrexFit refit_network(const NetrexProblem& problem, const SparseMatrix& network,
                        NetrexOptions options, const RunContext& run) {
  options.solver = NetrexSolver::block;
  options.max_iterations.reset();
  options.tolerance.reset();
  return fit_netrex(problem.expression, network, EdgeBudgets{network.nonZeros(), 0}, options, run,
                    problem.gene_graph);
}

/// The activity update as a linear map from unscaled expression, to apply to individual cells.
MatrixD compute_activity_map(const Matrix& expression, const Strengths& strengths,
                             double activity_ridge) {
  MatrixD targets = strengths.transpose();
  for (Index gene = 0; gene < targets.cols(); ++gene) {
    const auto values = expression.row(gene).array();
    const double standard_deviation = std::sqrt((values - values.mean()).square().mean());
    targets.col(gene) *= standard_deviation > 0 ? 1 / standard_deviation : 0;
  }
  return solve_gram(compute_regulon_gram(strengths, 2 * activity_ridge), targets);
}

/// `network` with the prior's signs as values; 0 where there is none.
SparseMatrix assign_prior_signs(const Dataset& data, const SparseMatrix& network) {
  SparseMatrix signs = network;
  for (Index gene = 0; gene < network.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
      signs.coeffRef(gene, edge.index()) = data.signs.coeff(gene, edge.index());
    }
  }
  return signs;
}

std::vector<Triplet> score_removed_edges(const SparseMatrix& prior, const SparseMatrix& network,
                                         Matrix expression, Matrix activities) {
  for (Matrix* profiles : {&expression, &activities}) {
    standardise_rows(*profiles);
    normalise_rows(*profiles);
  }
  std::vector<Triplet> removed;
  for (int gene = 0; gene < prior.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(prior, gene); edge; ++edge) {
      const int tf = edge.index();
      if (has_edge(network, {gene, tf})) continue;
      removed.emplace_back(gene, tf, std::abs(expression.row(gene).dot(activities.row(tf))));
    }
  }
  return removed;
}

}  // namespace

NetrexRanking rank_netrex_edges(const Dataset& data, const NetrexRequest& request,
                                const RunContext& run) {
  validate_netrex_request(request);
  Diagnostics diagnostics;
  const NetrexProblem problem = prepare_netrex_problem(data, request, diagnostics, run);
  return tune_and_rank(data, request, problem, std::move(diagnostics), run);
}

NetrexResult compute_netrex(const Dataset& data, const NetrexRequest& request,
                            const RunContext& run) {
  validate_netrex_request(request);
  Diagnostics diagnostics;
  const NetrexProblem problem = prepare_netrex_problem(data, request, diagnostics, run);
  NetrexResult result{.ranking =
                          tune_and_rank(data, request, problem, std::move(diagnostics), run)};

  const std::vector<ConsensusEdge>& edges = result.ranking.consensus.edges;
  const SparseMatrix network = to_stability_matrix(data, edges);
  const NetrexOptions options =
      to_setting(result.ranking.grid.front(), problem.settings, data.pattern.nonZeros()).options;
  NetrexFit fit = refit_network(problem, network, options, run);

  const bool is_streamed = data.expression.is_streamed();
  Strengths strengths = fit.strengths.cast<double>();
  MatrixD factors = is_streamed ? compute_activity_map(*problem.unscaled.values, strengths,
                                                       options.activity_ridge)
                                : MatrixD(fit.activities.cast<double>());
  normalise_factors(strengths, factors, assign_prior_signs(data, fit.strengths));
  const VectorD flips = find_role_flips(data, strengths, make_index_range(strengths.cols()));
  scale_regulons(strengths, flips);
  factors = flips.asDiagonal() * factors;
  result.activities = factors.cast<float>();
  if (is_streamed) {
    result.activities = data.expression.project_samples(result.activities, run);
    result.activities.colwise() -= Vector(result.activities.rowwise().mean());
  }

  std::vector<GeneTfPair> pairs;
  for (const ConsensusEdge& edge : edges) {
    pairs.push_back({edge.gene, edge.tf});
    result.weights.push_back(static_cast<float>(strengths.coeff(edge.gene, edge.tf)));
  }
  result.removed_edges =
      score_removed_edges(data.pattern, network, problem.expression, fit.activities);
  result.variance_explained = compute_variance_explained(problem.expression, fit.activities, pairs);
  result.fitted_activities = std::move(fit.activities);
  return result;
}

}  // namespace regwire
