#include "regwire/methods/nca.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "methods/nca/subspace.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

NcaFit fit_by_subspace(ConstMatrixDRef expression, const SparseMatrix& signs,
                       const NcaOptions& options, const RunContext& run) {
  if (!options.zeros.empty()) throw UsageError("`zeros` requires an iterative solver");
  NcaFit fit;
  fit.strengths = fit_subspace_strengths(expression, signs, options.solver, run);
  fit.activities = solve_activities(compute_regulon_gram(fit.strengths),
                                    compute_target_sums(expression, fit.strengths, run));
  fit.update_residuals(expression);
  fit.objective = {fit.residual_norm * fit.residual_norm};
  return fit;
}

/// The starts are FastNCA (if there are as many samples as TFs), the prior's signs, and random
/// values.
Strengths make_initial_strengths(Index start_index, ConstMatrixDRef expression,
                                 const SparseMatrix& signs, const RunContext& run) {
  if (expression.cols() < signs.cols()) ++start_index;
  if (start_index == 0) return fit_subspace_strengths(expression, signs, NcaSolver::fast, run);
  Strengths strengths = make_unit_strengths(signs);
  if (start_index > 1) {
    Random random(run.seed(), "nca start", start_index);
    for (double& value : strengths.coeffs()) value = random.draw_normal();
  }
  return strengths;
}

NcaFit fit_with_restarts(ConstMatrixDRef expression, const SparseMatrix& signs,
                         const NcaOptions& options, const RunContext& run) {
  std::vector<NcaFit> fits(options.restarts + 1);
  const auto fit_start = [&](Index start_index) {
    fits[start_index] = alternate_least_squares(
        expression, make_initial_strengths(start_index, expression, signs, run), options, run);
  };
  if (fits.size() == 1) {
    fit_start(0);
  } else {
    run.parallel_for(std::ssize(fits), fit_start, "Fitting from each start");
  }
  return std::move(
      *std::ranges::min_element(fits, {}, [](const NcaFit& fit) { return fit.objective.back(); }));
}

double compute_median_residual(const VectorD& residuals) {
  return compute_median({residuals.begin(), residuals.end()});
}

double choose_outlier_penalty(ConstMatrixDRef expression, const SparseMatrix& signs,
                              NcaOptions options, const RunContext& run) {
  // The median residual converges long before the strengths do.
  constexpr double min_tolerance = 1e-5;
  // Keeps the penalty above the rounding error of noise-free data.
  constexpr double min_relative_residual = 1e-6;
  options.tolerance = std::max(options.tolerance, min_tolerance);
  const NcaFit unweighted = fit_with_restarts(expression, signs, options, run);
  const double min_residual =
      min_relative_residual * expression.norm() / static_cast<double>(expression.cols());
  return 2 * std::max(compute_median_residual(unweighted.sample_residuals), min_residual);
}

}  // namespace

void NcaFit::update_residuals(ConstMatrixDRef expression) {
  sample_residuals = compute_squared_residuals(expression, strengths, activities).cwiseSqrt();
  residual_norm = sample_residuals.norm();
}

NcaFit fit_nca(ConstMatrixDRef expression, const SparseMatrix& signs, const NcaOptions& options,
               const RunContext& run) {
  if (expression.rows() != signs.rows() || expression.size() == 0 || !expression.allFinite()) {
    throw InputError(fmt::format(
        "the expression matrix ({} x {}) must be non-empty, finite and have the network's {} rows",
        expression.rows(), expression.cols(), signs.rows()));
  }
  NcaOptions resolved = options;
  if (options.solver == NcaSolver::robust && !options.outlier_penalty) {
    resolved.outlier_penalty = choose_outlier_penalty(expression, signs, options, run);
  }
  NcaFit fit = is_iterative(options.solver) ? fit_with_restarts(expression, signs, resolved, run)
                                            : fit_by_subspace(expression, signs, resolved, run);
  normalise_factors(fit.strengths, fit.activities, signs);
  return fit;
}

std::vector<int> find_outlier_samples(const NcaFit& fit, bool is_default_penalty) {
  constexpr double min_ratio_to_median = 1.5;
  constexpr double min_mad_multiple = 4.5;  // Three standard deviations of a normal distribution.
  double threshold = fit.outlier_penalty / 2;
  if (is_default_penalty) {
    const double median = compute_median_residual(fit.sample_residuals);
    const double mad = compute_median_residual((fit.sample_residuals.array() - median).abs());
    threshold =
        std::max({threshold, min_ratio_to_median * median, median + min_mad_multiple * mad});
  }
  std::vector<int> outliers;
  for (int sample = 0; sample < fit.sample_residuals.size(); ++sample) {
    if (fit.sample_residuals[sample] > threshold) outliers.push_back(sample);
  }
  return outliers;
}

}  // namespace regwire
