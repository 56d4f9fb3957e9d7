#include "regwire/methods/shuffled_prior.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/nca.hpp"

namespace regwire {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
/// Eigenvalues and gains below this fraction of their reference are single-precision rounding
/// error.
constexpr double relative_epsilon = 1e-6;
constexpr BoostEstimate undefined_estimate{0, -unbounded, unbounded};

/// Standardises the genes and replaces each singular value by its square root. Otherwise a few
/// leading components dominate the fit, and that of shuffled priors varies about twice as much.
Matrix partially_whiten(Matrix rows, const RunContext& run) {
  standardise_rows(rows);
  const SymmetricEigen eigen = decompose_symmetric(compute_column_gram(rows, run));
  const Index rank = (eigen.values.array() > relative_epsilon * eigen.values[0]).count();
  const VectorD scales = eigen.values.head(rank).array().pow(-0.25);
  const Matrix basis = (scales.asDiagonal() * eigen.vectors.topRows(rank)).cast<float>();
  Matrix whitened = multiply_transposed(rows, basis, run);
  normalise_rows(whitened);
  return whitened * std::sqrt(static_cast<float>(rank));
}

/// The misfit of `network`, followed by those of copies whose rows are permuted.
Eigen::ArrayXd compute_shuffled_misfits(const MatrixD& expression, const SparseMatrix& network,
                                        int shuffle_count, const RunContext& run) {
  const NcaOptions few_sweeps{
      .activity_ridge = 1, .strength_ridge = 1, .max_sweeps = 8, .tolerance = 0, .momentum = false};
  const std::vector<int> tfs = make_index_range(network.cols());
  Eigen::ArrayXd misfits(shuffle_count + 1);
  run.parallel_for(
      misfits.size(),
      [&](Index copy) {
        std::vector<int> genes = make_index_range(network.rows());
        if (copy > 0) Random(run.seed(), "shuffled prior", copy).shuffle(genes);
        const Strengths start = extract_subnetwork(network, genes, tfs).cast<double>();
        misfits[copy] = alternate_least_squares(expression, start, few_sweeps, run).residual_norm;
      },
      "Fitting shuffled priors");
  return misfits.square();
}

/// The baseline's best `count` edges into `genes`, which are renumbered in that order.
SparseMatrix restrict_baseline(const RankedNetwork& baseline, const std::vector<int>& genes,
                               const SparseMatrix& prior, Index count) {
  std::vector<int> subset_indices(prior.rows(), -1);
  for (int index = 0; index < std::ssize(genes); ++index) subset_indices[genes[index]] = index;
  RankedNetwork restricted;
  for (const Triplet& edge : baseline) {
    if (std::ssize(restricted) == count) break;
    if (subset_indices[edge.row()] >= 0)
      restricted.emplace_back(subset_indices[edge.row()], edge.col(), 1);
  }
  return select_top_edges(restricted, count, std::ssize(genes), prior.cols());
}

BoostEstimate compute_gain(const Matrix& whitened, const SparseMatrix& prior,
                           const RankedNetwork& baseline, const std::vector<int>& genes,
                           const RunContext& run) {
  constexpr double min_mean_target_count = 1.5;
  constexpr int prior_shuffle_count = 24;
  constexpr int baseline_shuffle_count = 5;
  const SparseMatrix subnetwork = extract_subnetwork(prior, genes, make_index_range(prior.cols()));
  const Index active_tf_count =
      ((Vector::Ones(subnetwork.rows()).transpose() * subnetwork).array() > 0).count();
  // A TF with a single target fits it exactly, whichever gene it is.
  if (static_cast<double>(subnetwork.nonZeros()) <
      min_mean_target_count * static_cast<double>(active_tf_count))
    return undefined_estimate;

  const MatrixD expression = whitened(genes, Eigen::seqN(0, whitened.cols())).cast<double>();
  const Eigen::ArrayXd prior_misfits =
      compute_shuffled_misfits(expression, subnetwork, prior_shuffle_count, run);
  const Eigen::ArrayXd baseline_misfits = compute_shuffled_misfits(
      expression, restrict_baseline(baseline, genes, prior, subnetwork.nonZeros()),
      baseline_shuffle_count, run);
  const double baseline_gain =
      baseline_misfits.tail(baseline_shuffle_count).mean() - baseline_misfits[0];
  if (baseline_gain <= relative_epsilon * expression.squaredNorm()) return undefined_estimate;

  const Eigen::ArrayXd shuffled = prior_misfits.tail(prior_shuffle_count);
  const double gain = (shuffled.mean() - prior_misfits[0]) / baseline_gain;
  // The predictive variance of one more shuffle, which is the null distribution of the gain.
  const double variance = (shuffled - shuffled.mean()).square().mean() *
                          (prior_shuffle_count + 1.0) / (prior_shuffle_count - 1.0);
  // If no shuffle changes the fit, as when all genes have the same TFs, nothing has been tested.
  if (std::sqrt(variance) < 1e-9 * baseline_gain) return undefined_estimate;
  const double margin =
      compute_t_critical_value(0.95, prior_shuffle_count - 1) * std::sqrt(variance) / baseline_gain;
  return {gain, gain - margin, gain + margin};
}

/// One of `genes`, at random, for each set of regulators.
std::vector<int> sample_distinct_genes(const SparseMatrix& prior, std::vector<int> genes,
                                       Random random) {
  random.shuffle(genes);
  std::set<std::vector<int>> seen;
  std::vector<int> distinct;
  for (const int gene : genes) {
    const int* tfs = prior.innerIndexPtr();
    const int* starts = prior.outerIndexPtr();
    if (seen.emplace(tfs + starts[gene], tfs + starts[gene + 1]).second) distinct.push_back(gene);
  }
  return distinct;
}

}  // namespace

PriorGains compute_prior_gains(ConstMatrixRef expression, const std::vector<int>& tf_rows,
                               const SparseMatrix& prior, const RankedNetwork& baseline,
                               const RunContext& run) {
  SparseMatrix pattern = prior;
  pattern.makeCompressed();
  pattern.coeffs() = 1;
  const Matrix whitened = partially_whiten(expression, run);
  const std::vector<int> targets = find_targets(pattern, make_index_range(pattern.cols()));
  const std::vector<int> distinct =
      sample_distinct_genes(pattern, targets, Random(run.seed(), "distinct genes"));
  PriorGains gains;
  gains.all_genes = compute_gain(whitened, pattern, baseline, targets, run);
  gains.distinct_genes = distinct.size() == targets.size()
                             ? gains.all_genes
                             : compute_gain(whitened, pattern, baseline, distinct, run);
  gains.mrna_link = compute_mrna_link(expression, tf_rows, pattern, run);
  return gains;
}

double compute_mrna_link(ConstMatrixRef expression, const std::vector<int>& tf_rows,
                         const SparseMatrix& network, const RunContext& run) {
  const Vector targets = network.transpose() * Vector::Ones(network.rows());
  std::vector<int> tfs;
  std::vector<int> rows;
  for (int tf = 0; tf < std::ssize(tf_rows); ++tf) {
    if (tf_rows[tf] < 0 || targets[tf] == 0) continue;
    tfs.push_back(tf);
    rows.push_back(tf_rows[tf]);
  }
  const Index tf_count = std::ssize(tfs);
  if (tf_count < 2) return 0;

  Matrix standardised = expression;
  standardise_rows(standardised);
  Matrix squared_correlations =
      multiply_transposed(standardised, standardised(rows, Eigen::seqN(0, standardised.cols())),
                          run)
          .cwiseAbs2();
  for (Index index = 0; index < tf_count; ++index) squared_correlations(rows[index], index) = 0;
  const MatrixD sums = compute_target_sums(squared_correlations, make_unit_strengths(network), run);

  // If the TFs' names were arbitrary, the rank of each one's own mRNA would be uniform.
  double centred_rank_sum = 0;
  for (Index index = 0; index < tf_count; ++index) {
    const auto others = sums.row(tfs[index]).array();
    centred_rank_sum +=
        static_cast<double>((others < others[index]).count() - (others > others[index]).count()) /
        2;
  }
  const auto size = static_cast<double>(tf_count);
  return centred_rank_sum / std::sqrt(size * ((size * size) - 1) / 12);
}

}  // namespace regwire
