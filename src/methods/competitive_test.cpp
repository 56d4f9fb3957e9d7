#include "methods/competitive_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "core/indices.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// Deciles follow the bias of log counts with depth, and 200 genes give scores up to 2.8.
constexpr Index max_stratum_count = 10;
constexpr Index min_stratum_size = 200;

/// The assumed correlation between the statistics of two targets, as in CAMERA (Wu and Smyth 2012).
/// Without it the largest regulons lead every ranking. Chosen among 0.001 to 0.01 on four human
/// perturbation experiments: it doubles the variance for 500 targets, and adds 4% for 20.
constexpr double target_correlation = 0.002;

std::vector<std::vector<int>> make_level_strata(Index gene_count, const VectorD& levels) {
  std::vector<int> genes = make_index_range(gene_count);
  if (levels.size() == 0) return {genes};
  std::ranges::stable_sort(genes, {}, [&](int gene) { return levels[gene]; });
  const Index stratum_count =
      std::clamp<Index>(gene_count / min_stratum_size, 1, max_stratum_count);
  std::vector<std::vector<int>> strata(stratum_count);
  for (Index rank = 0; rank < gene_count; ++rank) {
    strata[rank * stratum_count / gene_count].push_back(genes[rank]);
  }
  return strata;
}

/// The two-sided tail of `z`. Tied statistics give a few targets heavier tails than the normal
/// distribution, which are matched by Student's t of the same excess kurtosis.
double compute_sum_tail(double z, double excess_kurtosis) {
  constexpr double negligible_kurtosis = 1e-3;
  if (!(excess_kurtosis > negligible_kurtosis)) return 2 * compute_normal_upper_tail(std::abs(z));
  const double degrees_of_freedom = 4 + 6 / excess_kurtosis;
  return compute_t_two_sided_tail(z * std::sqrt(degrees_of_freedom / (degrees_of_freedom - 2)),
                                  degrees_of_freedom);
}

}  // namespace

NormalScores::NormalScores(Index value_count) {
  for (Index half_rank = 1; half_rank < 2 * value_count; ++half_rank) {
    quantiles_.push_back(static_cast<float>(compute_normal_quantile(
        static_cast<double>(half_rank) / static_cast<double>(2 * value_count))));
  }
}

void NormalScores::transform_values(std::span<float> values) const {
  std::vector<std::pair<float, int>> sorted(values.size());
  for (int index = 0; index < std::ssize(values); ++index) sorted[index] = {values[index], index};
  boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                  [](const auto& a, const auto& b) { return a.first < b.first; });
  for (std::size_t first = 0; first < sorted.size();) {
    std::size_t end = first + 1;
    while (end < sorted.size() && sorted[end].first == sorted[first].first) ++end;
    const float score = quantiles_[first + end - 1];
    for (; first < end; ++first) values[sorted[first].second] = score;
  }
}

CompetitiveTest::CompetitiveTest(SparseMatrix regulons, const VectorD& expression_levels)
    : strata_(make_level_strata(regulons.rows(), expression_levels)) {
  weights_.swap(regulons);
  weights_.prune([](Index, Index, float weight) { return weight != 0; });
  const Index tf_count = weights_.cols();
  variance_factors_.resize(tf_count, std::ssize(strata_));
  cumulant_factors_.setZero(tf_count, std::ssize(strata_));
  Eigen::ArrayXd absolute_sums = Eigen::ArrayXd::Zero(tf_count);
  Eigen::ArrayXd total_squares = Eigen::ArrayXd::Zero(tf_count);
  for (Index stratum = 0; stratum < std::ssize(strata_); ++stratum) {
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(tf_count);
    Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(tf_count);
    for (const int gene : strata_[stratum]) {
      const auto degree = static_cast<float>(weights_.row(gene).nonZeros());
      for (SparseMatrix::InnerIterator edge(weights_, gene); edge; ++edge) {
        const double weight = edge.valueRef() /= std::sqrt(degree + 1);
        sums[edge.index()] += weight;
        absolute_sums[edge.index()] += std::abs(weight);
        squares[edge.index()] += weight * weight;
        cumulant_factors_(edge.index(), stratum) += weight * weight * weight * weight;
      }
    }
    const auto size = static_cast<double>(strata_[stratum].size());
    variance_factors_.col(stratum) = (size * squares - sums.square()) / std::max(1.0, size - 1);
    total_squares += squares;
    normal_scores_.emplace_back(std::ssize(strata_[stratum]));
  }
  const Eigen::ArrayXd effective_target_counts = absolute_sums.square() / total_squares;
  variance_inflations_ = 1 + target_correlation * (effective_target_counts - 1);
}

Vector CompetitiveTest::compute_gene_scores(ConstMatrixRef gene_statistics, Index column) const {
  Vector scores(gene_statistics.rows());
  for (std::size_t stratum = 0; stratum < strata_.size(); ++stratum) {
    if (strata_[stratum].empty()) continue;
    Vector values = gene_statistics(strata_[stratum], column);
    normal_scores_[stratum].transform_values({values.data(), strata_[stratum].size()});
    scores(strata_[stratum]) = values.array() - values.mean();
  }
  return scores;
}

CompetitiveScores CompetitiveTest::compute_scores(ConstMatrixRef gene_statistics,
                                                  const RunContext& run) const {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  const Index tf_count = weights_.cols();
  CompetitiveScores result{MatrixD::Constant(tf_count, gene_statistics.cols(), not_a_number),
                           MatrixD::Constant(tf_count, gene_statistics.cols(), not_a_number)};
  run.parallel_for(gene_statistics.cols(), [&](Index column) {
    const Vector scores = compute_gene_scores(gene_statistics, column);
    VectorD score_variances(strata_.size());
    VectorD score_cumulants(strata_.size());
    for (Index stratum = 0; stratum < std::ssize(strata_); ++stratum) {
      const Eigen::ArrayXd squares = scores(strata_[stratum]).cast<double>().array().square();
      const auto size = static_cast<double>(std::max<Index>(1, squares.size()));
      const double variance = score_variances[stratum] = squares.sum() / size;
      score_cumulants[stratum] = squares.square().sum() / size - 3 * variance * variance;
    }
    const Vector sums = weights_.transpose() * scores;
    const VectorD variances = variance_factors_ * score_variances;
    const VectorD cumulants = cumulant_factors_ * score_cumulants;
    for (Index tf = 0; tf < tf_count; ++tf) {
      if (!(variances[tf] > 0)) continue;
      const double z = sums[tf] / std::sqrt(variances[tf] * variance_inflations_[tf]);
      result.z_scores(tf, column) = z;
      result.p_values(tf, column) =
          compute_sum_tail(z, cumulants[tf] / (variances[tf] * variances[tf]));
    }
  });
  return result;
}

}  // namespace regwire
