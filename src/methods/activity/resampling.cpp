#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/activity_resampling.hpp"

namespace regwire {
namespace {

SparseMatrix rewire_targets(const SparseMatrix& network, double probability, Random& random) {
  std::set<std::pair<Index, Index>> used_pairs;
  std::vector<Triplet> edges;
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
      used_pairs.emplace(gene, edge.col());
      edges.emplace_back(gene, edge.col(), edge.value());
    }
  }
  for (Triplet& edge : edges) {
    if (random.draw_uniform() >= probability) continue;
    const Index gene = random.draw_index(network.rows());
    if (used_pairs.emplace(gene, edge.col()).second) edge = Triplet(gene, edge.col(), edge.value());
  }
  SparseMatrix rewired(network.rows(), network.cols());
  rewired.setFromTriplets(edges.begin(), edges.end());
  return rewired;
}

VectorD correlate_matching_rows(MatrixD left, MatrixD right) {
  left.colwise() -= left.rowwise().mean().eval();
  right.colwise() -= right.rowwise().mean().eval();
  const Eigen::ArrayXd norms = left.rowwise().norm().cwiseProduct(right.rowwise().norm());
  return (norms > 0).select(left.cwiseProduct(right).rowwise().sum().array() / norms, 0.0);
}

/// Adds the squared deviations of `replicate` from `fit` to `sums`, after aligning each TF's sign.
void accumulate_deviations(BootstrapErrors& sums, const NcaFit& fit, const NcaFit& replicate) {
  const VectorD signs =
      replicate.activities.cwiseProduct(fit.activities).rowwise().sum().cwiseSign();
  sums.activities += (signs.asDiagonal() * replicate.activities - fit.activities).cwiseAbs2();
  for (Index edge = 0; edge < fit.strengths.nonZeros(); ++edge) {
    const double original = fit.strengths.valuePtr()[edge];
    const double resampled =
        signs[fit.strengths.innerIndexPtr()[edge]] * replicate.strengths.valuePtr()[edge];
    sums.strengths[edge] += (resampled - original) * (resampled - original);
    sums.sign_support[edge] += resampled * original > 0 ? 1 : 0;
  }
}

}  // namespace

VectorD compute_activity_stability(const SparseMatrix& network, const MatrixD& activities,
                                   const std::function<MatrixD(const SparseMatrix&)>& refit,
                                   int repeat_count, double rewire_probability,
                                   const RunContext& run) {
  MatrixD correlations(repeat_count, network.cols());
  const auto run_repeat = [&](Index repeat) {
    Random random(run.seed(), "stability", repeat);
    const MatrixD refitted = refit(rewire_targets(network, rewire_probability, random));
    correlations.row(repeat) = correlate_matching_rows(activities, refitted).cwiseAbs();
  };
  run.parallel_for(repeat_count, run_repeat, "Testing stability");
  return correlations.colwise().mean();
}

BootstrapErrors bootstrap_nca(ConstMatrixDRef expression, const NcaFit& fit,
                              const std::function<NcaFit(const MatrixD&)>& refit, int repeat_count,
                              const RunContext& run) {
  constexpr int refits_per_batch = 16;
  const Index edge_count = fit.strengths.nonZeros();
  const Index parameter_count = edge_count + fit.activities.size() - fit.activities.rows();
  const Index degrees_of_freedom = expression.size() - parameter_count;
  if (degrees_of_freedom <= 0) {
    throw InputError(fmt::format(
        "`bootstraps` needs more expression values ({}) than fitted parameters ({}); add genes or "
        "samples",
        expression.size(), parameter_count));
  }
  const MatrixD fitted = fit.strengths * fit.activities;
  const MatrixD residuals =
      (expression - fitted) *
      std::sqrt(static_cast<double>(expression.size()) / static_cast<double>(degrees_of_freedom));

  BootstrapErrors errors{MatrixD::Zero(fit.activities.rows(), fit.activities.cols()),
                         VectorD::Zero(edge_count), VectorD::Zero(edge_count)};
  for (int first = 0; first < repeat_count; first += refits_per_batch) {
    run.report_progress({"Fitting bootstraps", first, repeat_count});
    std::vector<NcaFit> replicates(std::min(refits_per_batch, repeat_count - first));
    run.parallel_for(std::ssize(replicates), [&](Index index) {
      Random random(run.seed(), "nca bootstrap", first + index);
      MatrixD resampled = fitted;
      for (Index gene = 0; gene < resampled.rows(); ++gene) {
        for (double& value : resampled.row(gene)) {
          value += residuals(gene, random.draw_index(resampled.cols()));
        }
      }
      replicates[index] = refit(resampled);
    });
    for (const NcaFit& replicate : replicates) accumulate_deviations(errors, fit, replicate);
  }
  errors.activities = (errors.activities / repeat_count).cwiseSqrt();
  errors.strengths = (errors.strengths / repeat_count).cwiseSqrt();
  errors.sign_support /= repeat_count;
  return errors;
}

}  // namespace regwire
