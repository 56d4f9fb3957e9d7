#include <cmath>

#include <fmt/format.h>

#include "commands/activity/fitted_network.hpp"
#include "commands/activity/nca_problem.hpp"
#include "commands/activity/registry.hpp"
#include "commands/common/activity_inputs.hpp"
#include "commands/common/name_list.hpp"
#include "commands/common/pruning.hpp"
#include "commands/common/sample_blocks.hpp"
#include "methods/activity/fit_statistics.hpp"
#include "methods/activity/regulons.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/activity_resampling.hpp"

namespace regwire {
namespace {

/// The least-squares map of `strengths`, whose rows are `genes`, extended to `gene_count` genes.
ActivityMap make_dataset_map(const Strengths& strengths, const std::vector<int>& genes,
                             Index gene_count) {
  ActivityMap map = make_least_squares_map(strengths);
  Strengths embedding(gene_count, std::ssize(genes));
  embedding.reserve(Eigen::VectorXi::Ones(gene_count));
  for (Index row = 0; row < std::ssize(genes); ++row) embedding.insert(genes[row], row) = 1;
  map.weights = embedding * strengths;
  return map;
}

/// @param fitted_squares the sum of squares of the fitted genes
/// @param target_squares that of all targets of the prior, so that differently pruned fits compare
NcaSummary summarise_nca_fit(const NcaFit& fit, double fitted_squares, double target_squares) {
  NcaSummary summary;
  summary.residual_norm = fit.residual_norm;
  summary.relative_residual_norm = fit.residual_norm / std::sqrt(fitted_squares);
  summary.variance_explained =
      (fitted_squares - fit.residual_norm * fit.residual_norm) / target_squares;
  summary.activity_independence = compute_activity_independence(fit.activities);
  summary.converged = fit.converged;
  summary.objective = fit.objective;
  return summary;
}

void warn_of_poor_fit(const NcaFit& fit, const NcaSummary& summary, Diagnostics& diagnostics) {
  constexpr double min_independence = 1e-4;
  if (summary.activity_independence < min_independence &&
      fit.activities.rows() < fit.activities.cols()) {
    diagnostics.warnings.emplace_back(
        "Some TFs' activities are nearly linearly dependent, so their strengths are large and "
        "unreliable. `method` gncar regularises them.");
  }
  if (!fit.converged) {
    diagnostics.warnings.push_back(
        fmt::format("The fit did not converge in {0} {1}; raise `max_{1}`.", fit.objective.size(),
                    summary.subnetworks.empty() ? "sweeps" : "rounds"));
  }
}

void warn_of_unidentifiable_tfs(const NcaProblem& problem, const Dataset& data,
                                Diagnostics& diagnostics, const RunContext& run) {
  const Identifiability identifiability(problem.signs, run);
  Names names;
  for (int tf = 0; tf < std::ssize(problem.tfs); ++tf) {
    if (identifiability.get_diagnosis(tf).is_identifiable()) continue;
    names.push_back(data.tfs[problem.tfs[tf]]);
  }
  if (names.empty()) return;
  diagnostics.warnings.push_back(fmt::format(
      "The network does not determine the activities of {} TFs, so each is one of many that fit "
      "equally well: {}. See the column reason of the regulators table.",
      names.size(), format_name_list(names)));
}

void add_bootstrap_intervals(const BootstrapErrors& errors, int repeat_count,
                             FittedNetwork& network, NcaSummary& summary) {
  constexpr double coverage = 0.95;
  const double critical_value = compute_t_critical_value(coverage, repeat_count);
  network.strength_margins = critical_value * errors.strengths;
  network.sign_support = errors.sign_support;
  summary.activity_margins = (critical_value * errors.activities).cast<float>();
}

}  // namespace

ActivityResult run_nca(const Dataset& data, const ActivityOptions& options, const RunContext& run) {
  const MethodCapabilities& solver = get_solver_descriptor(options).capabilities;
  const bool is_streamed = data.expression.is_streamed();
  if (is_streamed && (solver.has_outliers || options.zeros.is_set() || options.bootstraps > 0)) {
    throw InputError(
        "robnca, `zeros` and `bootstraps` need individual samples, but single cells and more than "
        "2,000 samples are reduced before the fit; sum the cells with `pseudobulk`");
  }
  const Baseline baseline = options.baseline.value_or(choose_baseline(data));
  const ReducedExpression reduced = reduce_expression(data, run);
  Diagnostics diagnostics;
  const NcaProblem problem = make_nca_problem(
      data, options, get_max_rank(reduced.values->cols(), baseline), diagnostics, run);
  const auto solve = [&](const MatrixD& values, const SparseMatrix& signs) {
    return problem.subnetworks.empty() ? fit_nca(values, signs, problem.solver_options, run)
                                       : fit_isnca(values, signs, problem.subnetworks,
                                                   problem.solver_options, options.isnca, run);
  };
  const MatrixD expression = select_relative_expression(*reduced.values, problem.genes, baseline);
  NcaFit fit = solve(expression, problem.signs);
  const VectorD flips = find_role_flips(data, fit.strengths, problem.tfs);
  scale_regulons(fit.strengths, flips);
  fit.activities = flips.asDiagonal() * fit.activities;

  NcaSummary summary = summarise_nca_fit(
      fit, expression.squaredNorm(),
      select_relative_expression(*reduced.values, find_targets(data.pattern), baseline)
          .squaredNorm());
  summary.reduction = reduced.reduction;
  summary.subnetworks = problem.subnetworks;
  if (solver.has_outliers) {
    summary.sample_residuals = fit.sample_residuals;
    summary.outlier_samples = find_outlier_samples(fit, !options.nca.outlier_penalty.has_value());
    summary.outlier_penalty = fit.outlier_penalty;
  }
  warn_of_poor_fit(fit, summary, diagnostics);
  if (!problem.subnetworks.empty() || options.keep_all) {
    warn_of_unidentifiable_tfs(problem, data, diagnostics, run);
  }
  if (options.zeros.is_set() && baseline == Baseline::mean) {
    diagnostics.warnings.emplace_back(
        "The genes were centred, so `zeros` constrains an activity to that of the average sample. "
        "For another reference, subtract it from the expression and set `baseline` zero.");
  }

  FittedNetwork network =
      make_fitted_network(problem.genes, fit.strengths, expression, fit.activities);
  if (options.stability > 0) {
    const auto refit = [&](const SparseMatrix& signs) {
      return solve(expression, signs).activities;
    };
    network.stability = compute_activity_stability(problem.signs, fit.activities, refit,
                                                   options.stability, options.rewire, run);
  }
  if (options.bootstraps > 0) {
    const auto refit = [&](const MatrixD& resampled) { return solve(resampled, problem.signs); };
    add_bootstrap_intervals(bootstrap_nca(expression, fit, refit, options.bootstraps, run),
                            options.bootstraps, network, summary);
  }

  ActivityMap map = make_dataset_map(fit.strengths, problem.genes, std::ssize(data.genes));
  Matrix activities = is_streamed ? apply_activity_map(data, map, baseline, run)
                                  : fit.activities.cast<float>().eval();
  return {.scores = {problem.tfs, std::move(activities), baseline, std::move(map),
                     get_prior_weights(data), options.min_tested_targets},
          .network = std::move(network),
          .identifiability = Identifiability(data.pattern, run),
          .ridge = solver.has_ridge ? std::optional(problem.solver_options.activity_ridge)
                                    : std::nullopt,
          .nca = std::move(summary),
          .diagnostics = std::move(diagnostics)};
}

}  // namespace regwire
