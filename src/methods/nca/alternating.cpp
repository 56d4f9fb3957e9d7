#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"
#include "regwire/methods/nca.hpp"

namespace regwire {
namespace {

struct ActivityStep {
  MatrixD activities;
  double objective = 0;
  VectorD sample_weights;  ///< For the next S-step; empty unless the solver is robust.
};

ActivityStep run_activity_step(ConstMatrixDRef expression, const VectorD& sample_squares,
                               const Strengths& strengths, const NcaOptions& options,
                               const RunContext& run) {
  const MatrixD target_sums = compute_target_sums(expression, strengths, run);
  ActivityStep step;
  step.activities = solve_activities(compute_regulon_gram(strengths, options.activity_ridge),
                                     target_sums, options.zeros);
  // At the optimum, a sample's squared residual plus its ridge penalty is e'e - a'S'e.
  Eigen::ArrayXd losses = sample_squares;
  for (Index tf = 0; tf < target_sums.rows(); ++tf) {
    losses -= step.activities.row(tf).cwiseProduct(target_sums.row(tf)).transpose().array();
  }
  losses = losses.max(0.0);
  if (options.solver == NcaSolver::robust && options.outlier_penalty) {
    // Minimising over ROBNCA's outlier matrix gives the Huber loss of each sample's residual norm.
    // Iterative reweighting minimises it without forming that matrix.
    const double threshold = *options.outlier_penalty / 2;
    const Eigen::ArrayXd norms = losses.sqrt();
    step.sample_weights = (norms > threshold).select(threshold / norms, 1.0);
    losses = (norms > threshold).select(threshold * (2 * norms - threshold), losses);
  }
  step.objective = losses.sum() + options.strength_ridge * strengths.coeffs().square().sum();
  return step;
}

/// Nesterov's coefficient, `sweep_count` sweeps after the last restart.
double compute_momentum(int sweep_count) {
  return sweep_count > 1 ? (sweep_count - 1.0) / (sweep_count + 2.0) : 0;
}

}  // namespace

NcaFit alternate_least_squares(ConstMatrixDRef expression, const Strengths& initial_strengths,
                               const NcaOptions& options, const RunContext& run) {
  if (expression.rows() != initial_strengths.rows()) {
    throw InputError(fmt::format("the expression matrix has {} rows, but the network has {}",
                                 expression.rows(), initial_strengths.rows()));
  }
  VectorD sample_squares = VectorD::Zero(expression.cols());
  for (Index gene = 0; gene < expression.rows(); ++gene) {
    sample_squares += expression.row(gene).cwiseAbs2().transpose();
  }
  if (!sample_squares.allFinite()) throw InputError("the expression matrix has non-finite values");
  const double min_decrease = options.tolerance * sample_squares.sum();

  NcaFit fit;
  fit.strengths = initial_strengths;
  fit.strengths.makeCompressed();
  fit.converged = false;
  fit.outlier_penalty = options.outlier_penalty.value_or(0);
  Eigen::ArrayXd previous_strengths = fit.strengths.coeffs();
  double previous_objective = std::numeric_limits<double>::infinity();
  int sweeps_since_restart = 0;
  for (int sweep = 0; sweep < std::max(options.max_sweeps, 1); ++sweep) {
    run.report_progress({"Fitting", sweep, options.max_sweeps});
    const Eigen::ArrayXd current_strengths = fit.strengths.coeffs();
    const double momentum = options.momentum ? compute_momentum(sweeps_since_restart) : 0;
    fit.strengths.coeffs() += momentum * (current_strengths - previous_strengths);
    previous_strengths = current_strengths;
    ActivityStep step = run_activity_step(expression, sample_squares, fit.strengths, options, run);
    // The momentum restarts whenever the extrapolated step fails to lower the objective.
    if (momentum > 0 && !(step.objective < previous_objective - min_decrease)) {
      fit.strengths.coeffs() = current_strengths;
      step = run_activity_step(expression, sample_squares, fit.strengths, options, run);
      sweeps_since_restart = 0;
    }
    ++sweeps_since_restart;
    fit.activities = std::move(step.activities);
    fit.objective.push_back(step.objective);
    fit.converged = options.tolerance > 0 && previous_objective - step.objective <= min_decrease;
    if (fit.converged) break;
    previous_objective = step.objective;
    fit_strengths(fit.strengths, expression, fit.activities, options.strength_ridge,
                  step.sample_weights, run);
  }
  fit.update_residuals(expression);
  return fit;
}

}  // namespace regwire
