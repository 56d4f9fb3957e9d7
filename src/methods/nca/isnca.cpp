#include "regwire/methods/isnca.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Iteration stops after this many rounds without a lower residual norm.
constexpr int max_stalled_rounds = 15;

struct Subnetwork {
  std::vector<int> tfs;
  std::vector<int> genes;
  std::vector<int> edge_indices;  ///< In the storage of the full network.
  SparseMatrix signs;
  NcaOptions options;
  NcaFit fit;
};

Subnetwork make_subnetwork(const SparseMatrix& signs, const std::vector<int>& tfs,
                           const NcaOptions& options) {
  Subnetwork subnetwork{tfs, find_targets(signs, tfs), {}, {}, options, {}};
  subnetwork.signs = extract_subnetwork(signs, subnetwork.genes, tfs);
  for (const int gene : subnetwork.genes) {
    for (int edge = signs.outerIndexPtr()[gene]; edge < signs.outerIndexPtr()[gene + 1]; ++edge) {
      if (std::ranges::binary_search(tfs, signs.innerIndexPtr()[edge])) {
        subnetwork.edge_indices.push_back(edge);
      }
    }
  }
  subnetwork.options.zeros = select_zeros(options.zeros, tfs);
  return subnetwork;
}

/// The expression of the sub-network's genes minus `attenuation` times the signal of the other TFs.
MatrixD compute_partial_residuals(const Subnetwork& subnetwork, ConstMatrixDRef expression,
                                  const NcaFit& full_fit, double attenuation) {
  MatrixD residuals(subnetwork.genes.size(), expression.cols());
  for (Index row = 0; row < residuals.rows(); ++row) {
    residuals.row(row) = expression.row(subnetwork.genes[row]);
    for (Strengths::InnerIterator edge(full_fit.strengths, subnetwork.genes[row]); edge; ++edge) {
      if (std::ranges::binary_search(subnetwork.tfs, edge.col())) continue;
      residuals.row(row) -= attenuation * edge.value() * full_fit.activities.row(edge.col());
    }
  }
  return residuals;
}

/// After its first round, an iterative solver starts from the strengths of `full_fit`.
void fit_subnetwork(Subnetwork& subnetwork, ConstMatrixDRef expression, const NcaFit& full_fit,
                    double attenuation, const RunContext& run) {
  const MatrixD residuals =
      compute_partial_residuals(subnetwork, expression, full_fit, attenuation);
  if (subnetwork.fit.objective.empty() || !is_iterative(subnetwork.options.solver)) {
    subnetwork.fit = fit_nca(residuals, subnetwork.signs, subnetwork.options, run);
    subnetwork.options.outlier_penalty = subnetwork.fit.outlier_penalty;
    return;
  }
  Strengths initial_strengths = subnetwork.fit.strengths;
  initial_strengths.coeffs() = full_fit.strengths.coeffs()(subnetwork.edge_indices);
  subnetwork.fit = alternate_least_squares(residuals, initial_strengths, subnetwork.options, run);
}

void copy_subnetwork_fit(NcaFit& full_fit, const Subnetwork& subnetwork) {
  for (Index edge = 0; edge < std::ssize(subnetwork.edge_indices); ++edge) {
    full_fit.strengths.valuePtr()[subnetwork.edge_indices[edge]] =
        subnetwork.fit.strengths.valuePtr()[edge];
  }
  for (Index row = 0; row < std::ssize(subnetwork.tfs); ++row) {
    full_fit.activities.row(subnetwork.tfs[row]) = subnetwork.fit.activities.row(row);
  }
}

/// Averages each TF's copies after aligning their scales and signs. The scale is that of the first
/// copy, since the ridge penalty is not scale-invariant.
void average_subnetwork_fits(NcaFit& full_fit, const std::vector<Subnetwork>& subnetworks) {
  full_fit.strengths.coeffs().setZero();
  full_fit.activities.setZero();
  VectorD copy_counts = VectorD::Zero(full_fit.activities.rows());
  VectorD norms = copy_counts;
  for (const Subnetwork& subnetwork : subnetworks) {
    VectorD factors = VectorD::Ones(std::ssize(subnetwork.tfs));
    for (Index row = 0; row < factors.size(); ++row) {
      const int tf = subnetwork.tfs[row];
      const auto activity = subnetwork.fit.activities.row(row);
      if (norms[tf] == 0) norms[tf] = activity.norm();
      if (activity.norm() > 0) {
        factors[row] =
            std::copysign(norms[tf] / activity.norm(), activity.dot(full_fit.activities.row(tf)));
      }
      full_fit.activities.row(tf) += factors[row] * activity;
      copy_counts[tf] += 1;
    }
    const Strengths& strengths = subnetwork.fit.strengths;
    for (Index edge = 0; edge < std::ssize(subnetwork.edge_indices); ++edge) {
      full_fit.strengths.valuePtr()[subnetwork.edge_indices[edge]] +=
          strengths.valuePtr()[edge] / factors[strengths.innerIndexPtr()[edge]];
    }
  }
  copy_counts = copy_counts.cwiseMax(1.0);
  full_fit.activities.array().colwise() /= copy_counts.array();
  for (Index edge = 0; edge < full_fit.strengths.nonZeros(); ++edge) {
    full_fit.strengths.valuePtr()[edge] /= copy_counts[full_fit.strengths.innerIndexPtr()[edge]];
  }
}

/// Shared TFs get the mean of their copies, or one sub-network's copies if those fit better.
void merge_subnetwork_fits(NcaFit& full_fit, const std::vector<Subnetwork>& subnetworks,
                           bool has_shared_tfs, ConstMatrixDRef expression, const RunContext& run) {
  average_subnetwork_fits(full_fit, subnetworks);
  full_fit.update_residuals(expression);
  if (!has_shared_tfs) return;
  std::vector<NcaFit> candidates(subnetworks.size(), full_fit);
  run.parallel_for(std::ssize(subnetworks), [&](Index index) {
    copy_subnetwork_fit(candidates[index], subnetworks[index]);
    candidates[index].update_residuals(expression);
  });
  NcaFit& best_fit = *std::ranges::min_element(candidates, {}, &NcaFit::residual_norm);
  if (best_fit.residual_norm < full_fit.residual_norm) full_fit = std::move(best_fit);
}

NcaFit run_rounds(NcaFit full_fit, std::vector<Subnetwork>& subnetworks, bool has_shared_tfs,
                  ConstMatrixDRef expression, const IsncaOptions& options, const RunContext& run) {
  const double min_change = options.tolerance * expression.norm();
  NcaFit best_fit;
  int best_round = 0;
  std::vector<double> residual_norms;
  bool converged = false;
  for (int round = 0; round < std::max(options.max_rounds, 1) && !converged; ++round) {
    run.report_progress({"Fitting the sub-networks", round, options.max_rounds});
    const double attenuation =
        options.attenuation * (round < options.ramp ? (round + 1.0) / options.ramp : 1);
    if (options.order == IsncaOrder::simultaneous) {
      run.parallel_for(std::ssize(subnetworks), [&](Index index) {
        fit_subnetwork(subnetworks[index], expression, full_fit, attenuation, run);
      });
      merge_subnetwork_fits(full_fit, subnetworks, has_shared_tfs, expression, run);
    } else {
      for (Subnetwork& subnetwork : subnetworks) {
        fit_subnetwork(subnetwork, expression, full_fit, attenuation, run);
        copy_subnetwork_fit(full_fit, subnetwork);
      }
      full_fit.update_residuals(expression);
    }
    if (!std::isfinite(full_fit.residual_norm)) break;
    if (round == 0 || full_fit.residual_norm < best_fit.residual_norm) {
      best_fit = full_fit;
      best_round = round;
    }
    const bool is_stationary =
        round > 0 && std::abs(full_fit.residual_norm - residual_norms.back()) < min_change;
    residual_norms.push_back(full_fit.residual_norm);
    if (round < options.ramp) continue;
    converged = is_stationary;
    if (round - std::max(best_round, options.ramp) >= max_stalled_rounds) break;
  }
  best_fit.objective = std::move(residual_norms);
  best_fit.converged = converged;
  return best_fit;
}

}  // namespace

NcaFit fit_isnca(ConstMatrixDRef expression, const SparseMatrix& signs,
                 const std::vector<std::vector<int>>& subnetwork_tfs,
                 const NcaOptions& solver_options, const IsncaOptions& options,
                 const RunContext& run) {
  if (subnetwork_tfs.empty()) throw InputError("ISNCA needs at least one sub-network");
  if (expression.rows() != signs.rows()) {
    throw InputError(fmt::format("the expression matrix has {} rows, but the network has {}",
                                 expression.rows(), signs.rows()));
  }
  std::vector<Subnetwork> subnetworks;
  std::vector<int> tf_use_counts(signs.cols());
  std::vector<int> gene_use_counts(signs.rows());
  for (const std::vector<int>& tfs : subnetwork_tfs) {
    subnetworks.push_back(make_subnetwork(signs, tfs, solver_options));
    for (const int tf : tfs) ++tf_use_counts[tf];
    for (const int gene : subnetworks.back().genes) ++gene_use_counts[gene];
  }

  NcaFit full_fit;
  full_fit.strengths = make_unit_strengths(signs);
  full_fit.activities = MatrixD::Zero(signs.cols(), expression.cols());
  if (std::ranges::max(gene_use_counts) > 1) {
    for (Subnetwork& subnetwork : subnetworks) {
      subnetwork.options.max_sweeps = options.sweeps_per_round;
    }
    const bool has_shared_tfs = std::ranges::max(tf_use_counts) > 1;
    full_fit = run_rounds(full_fit, subnetworks, has_shared_tfs, expression, options, run);
  } else {
    for (Subnetwork& subnetwork : subnetworks) {
      fit_subnetwork(subnetwork, expression, full_fit, 0, run);
      copy_subnetwork_fit(full_fit, subnetwork);
      full_fit.converged = full_fit.converged && subnetwork.fit.converged;
    }
    full_fit.update_residuals(expression);
    full_fit.objective = {full_fit.residual_norm};
  }
  full_fit.outlier_penalty = solver_options.outlier_penalty.value_or(0);
  normalise_factors(full_fit.strengths, full_fit.activities, signs);
  return full_fit;
}

}  // namespace regwire
