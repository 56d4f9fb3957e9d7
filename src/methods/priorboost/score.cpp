#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/nca.hpp"
#include "regwire/methods/priorboost.hpp"

namespace regwire {
namespace {

using CoverageMask = Eigen::Array<bool, Eigen::Dynamic, 1>;

struct Coverage {
  CoverageMask genes;
  CoverageMask tfs;
};

Coverage compute_coverage(const SparseMatrix& network) {
  return {(network * Vector::Ones(network.cols())).array() > 0,
          (network.transpose() * Vector::Ones(network.rows())).array() > 0};
}

double compute_jaccard_index(const CoverageMask& first, const CoverageMask& second) {
  return static_cast<double>((first && second).count()) /
         static_cast<double>((first || second).count());
}

/// Strengths of 1, without the TFs that have no edge, which would only enlarge every solve.
Strengths make_initial_strengths(const SparseMatrix& network) {
  const CoverageMask covered = compute_coverage(network).tfs;
  std::vector<int> tfs;
  for (int tf = 0; tf < covered.size(); ++tf) {
    if (covered[tf]) tfs.push_back(tf);
  }
  std::vector<int> genes = make_index_range(network.rows());
  return extract_subnetwork(network, genes, tfs).cast<double>();
}

/// The misfit of all samples, followed by the leave-one-out misfit for each sample.
Eigen::ArrayXd compute_jackknife_misfits(const MatrixD& expression, const SparseMatrix& network,
                                         MisfitKind kind, const RunContext& run) {
  // Such networks are rarely identifiable, hence the ridges.
  const NcaOptions published_options{.activity_ridge = 1,
                                     .strength_ridge = 1,
                                     .max_sweeps = 50,
                                     .tolerance = 0,
                                     .momentum = false};
  const Eigen::ArrayXd squares =
      alternate_least_squares(expression, make_initial_strengths(network), published_options, run)
          .sample_residuals.array()
          .square();
  const auto sample_count = static_cast<double>(squares.size());
  Eigen::ArrayXd sums(squares.size() + 1);
  sums << squares.sum(), (squares.sum() - squares).max(0) * sample_count / (sample_count - 1);
  return kind == MisfitKind::squared ? sums : sums.sqrt();
}

BoostEstimate compute_jackknife_interval(const Eigen::ArrayXd& differences) {
  const Eigen::ArrayXd leave_one_out = differences.tail(differences.size() - 1);
  const auto sample_count = static_cast<double>(leave_one_out.size());
  const double variance =
      (leave_one_out - leave_one_out.mean()).square().mean() * (sample_count - 1);
  const double margin = compute_t_critical_value(0.95, sample_count - 1) * std::sqrt(variance);
  return {differences[0], differences[0] - margin, differences[0] + margin};
}

}  // namespace

SparseMatrix select_top_edges(const RankedNetwork& network, Index max_edge_count, Index gene_count,
                              Index tf_count) {
  SparseMatrix pattern(gene_count, tf_count);
  pattern.setFromTriplets(network.begin(),
                          network.begin() + std::min(max_edge_count, std::ssize(network)));
  pattern.coeffs() = 1;
  return pattern;
}

std::vector<Index> list_priorboost_cutoffs(Index edge_count) {
  const Index step = std::max<Index>(edge_count / 5, 1);
  const Index end = std::max(edge_count * 115 / 100, step + 1);
  // The authors start at 1000 edges or more, which would leave a small network no cut-off.
  constexpr Index published_first_cutoff = 1000;
  std::vector<Index> cutoffs;
  for (Index count = published_first_cutoff < end ? std::max(published_first_cutoff, step) : step;
       count < end; count += step) {
    const Index capped = std::max<Index>(std::min(count, edge_count - 1), 1);
    if (cutoffs.empty() || cutoffs.back() != capped) cutoffs.push_back(capped);
  }
  return cutoffs;
}

PriorBoostScore compute_priorboost_score(ConstMatrixRef expression, Index tf_count,
                                         const RankedNetwork& network,
                                         const RankedNetwork& baseline, MisfitKind kind,
                                         const RunContext& run) {
  if (network.empty() || baseline.empty()) {
    throw InputError("PriorBoost requires at least one edge in each network");
  }
  if (expression.cols() < 2) throw InputError("PriorBoost requires at least 2 samples");
  PriorBoostScore result;
  std::vector<SparseMatrix> patterns;  // Alternating: network, baseline.
  const Index min_edge_count = std::min(std::ssize(network), std::ssize(baseline));
  for (const Index edge_count : list_priorboost_cutoffs(min_edge_count)) {
    const auto network_coverage = compute_coverage(
        patterns.emplace_back(select_top_edges(network, edge_count, expression.rows(), tf_count)));
    const auto baseline_coverage = compute_coverage(
        patterns.emplace_back(select_top_edges(baseline, edge_count, expression.rows(), tf_count)));
    result.cutoffs.push_back(
        {.edge_count = edge_count,
         .gene_overlap = compute_jaccard_index(network_coverage.genes, baseline_coverage.genes),
         .tf_overlap = compute_jaccard_index(network_coverage.tfs, baseline_coverage.tfs)});
  }

  const MatrixD values = expression.cast<double>();
  std::vector<Eigen::ArrayXd> fits(patterns.size());
  run.parallel_for(
      std::ssize(patterns),
      [&](Index index) {
        fits[index] = compute_jackknife_misfits(values, patterns[index], kind, run);
      },
      "Fitting both networks");

  const bool has_comparable_cutoff =
      std::ranges::any_of(result.cutoffs, &MisfitCutoff::is_comparable);
  Eigen::ArrayXd differences = Eigen::ArrayXd::Zero(values.cols() + 1);
  double cutoff_count = 0;
  for (std::size_t index = 0; index < result.cutoffs.size(); ++index) {
    MisfitCutoff& cutoff = result.cutoffs[index];
    cutoff.network = fits[2 * index][0];
    cutoff.baseline = fits[(2 * index) + 1][0];
    if (has_comparable_cutoff && !cutoff.is_comparable()) continue;
    differences += fits[(2 * index) + 1] - fits[2 * index];
    cutoff_count += 1;
  }
  result.score = compute_jackknife_interval(differences / cutoff_count);
  return result;
}

}  // namespace regwire
