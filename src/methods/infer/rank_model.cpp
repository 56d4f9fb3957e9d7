#include "methods/infer/rank_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <boost/math/special_functions/erf.hpp>

#include "methods/infer/hyperparameters.hpp"

namespace regwire::inference {
namespace {

/// The edges of one TF in ascending order of their statistic, and the null weight between them.
class RankAccumulator {
 public:
  void add_edge(float statistic, int edge) { edges_.emplace_back(statistic, edge); }

  /// Call after the last `add_edge`.
  void sort_edges() {
    std::ranges::sort(edges_);
    for (const auto& [statistic, edge] : edges_) statistics_.push_back(statistic);
    weights_.assign(edges_.size() + 1, 0);
  }

  /// A tie counts half.
  void add_null_pair(float statistic, float weight) {
    if (statistics_.empty()) return;
    // A branchless binary search: the comparisons are unpredictable.
    const float* base = statistics_.data();
    for (std::size_t size = statistics_.size(); size > 1; size -= size / 2) {
      base += (base[size / 2 - 1] < statistic) * (size / 2);
    }
    const std::size_t lower = base - statistics_.data() + (*base < statistic);
    if (lower < statistics_.size() && statistics_[lower] == statistic) {
      weight /= 2;
      weights_[std::ranges::upper_bound(statistics_, statistic) - statistics_.begin()] += weight;
    }
    weights_[lower] += weight;
  }

  /// @param pseudoweight that of an average row, which keeps the p-values inside (0, 1)
  void write_p_values(double pseudoweight, Vector& p_values) const {
    const double total = std::accumulate(weights_.begin(), weights_.end(), pseudoweight);
    double larger = pseudoweight / 2;
    for (Index index = std::ssize(edges_) - 1; index >= 0; --index) {
      larger += weights_[index + 1];
      p_values[edges_[index].second] = larger / total;
    }
  }

 private:
  std::vector<std::pair<float, int>> edges_;
  std::vector<float> statistics_;
  std::vector<double> weights_;  ///< Element i: of the pairs that exceed exactly i edges.
};

}  // namespace

NullWeights compute_null_weights(const GeneClusters& clusters) {
  const auto& parameters = hyperparameters.rank_model;
  const Labels& labels = clusters.labels;
  const Vector& degrees = clusters.expected_degrees;
  const Index bin_count = parameters.level_bin_count;
  NullWeights weights{std::vector<int>(labels.row_count()), Matrix(bin_count, labels.tf_count())};
  // The bins hold equal numbers of edges, so they are narrowest where the prior is densest.
  const double bin_size = degrees.cast<double>().sum() / bin_count;
  VectorD bin_weights = VectorD::Zero(bin_count);
  MatrixD target_counts = MatrixD::Zero(bin_count, labels.tf_count());
  MatrixD target_weights = target_counts;
  double cumulative_degree = 0;
  for (const int row : clusters.level_order) {
    const int bin = weights.row_bins[row] =
        std::min<Index>(cumulative_degree / bin_size, bin_count - 1);
    cumulative_degree += degrees[row];
    bin_weights[bin] += degrees[row];
    for (const int tf : labels.get_tfs(row)) {
      ++target_counts(bin, tf);
      target_weights(bin, tf) += degrees[row];
    }
  }
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    const Eigen::ArrayXd null_weights = (bin_weights - target_weights.col(tf)).cwiseMax(0);
    const Eigen::ArrayXd observed = target_counts.col(tf);
    const Eigen::ArrayXd expected =
        null_weights * observed.sum() / std::max(null_weights.sum(), 1.0);
    weights.level_factors.col(tf) =
        ((observed + parameters.level_pseudocount) / (expected + parameters.level_pseudocount))
            .cast<float>();
  }
  return weights;
}

Vector compute_edge_p_values(const GeneClusters& clusters, const Matrix& statistics,
                             const RunContext& run) {
  constexpr Index block_size = 32;
  const Labels& labels = clusters.labels;
  const std::vector<int> rows = labels.find_labelled_rows();
  std::vector<RankAccumulator> accumulators(labels.tf_count());
  for (const int row : rows) {
    int edge = labels.get_first_edge(row);
    for (const int tf : labels.get_tfs(row)) accumulators[tf].add_edge(statistics(row, tf), edge++);
  }
  const double mean_degree = clusters.expected_degrees.sum() / std::ssize(rows);
  const NullWeights weights = compute_null_weights(clusters);
  Vector p_values(labels.edge_count());
  run.parallel_blocks(labels.tf_count(), block_size, [&](Index first, Index size) {
    for (Index tf = first; tf < first + size; ++tf) accumulators[tf].sort_edges();
    for (const int row : rows) {
      const auto tfs = labels.get_tfs(row);
      auto next_tf = std::ranges::lower_bound(tfs, first);
      for (Index tf = first; tf < first + size; ++tf) {
        if (next_tf != tfs.end() && *next_tf == tf) {
          ++next_tf;
        } else {
          const float factor = weights.level_factors(weights.row_bins[row], tf);
          accumulators[tf].add_null_pair(statistics(row, tf),
                                         factor * clusters.expected_degrees[row]);
        }
      }
    }
    for (Index tf = first; tf < first + size; ++tf) {
      accumulators[tf].write_p_values(mean_degree, p_values);
    }
  });
  return p_values;
}

float to_normal_score(float p_value) {
  const float bounded = std::min(p_value, std::nextafter(1.0F, 0.0F));
  return std::numbers::sqrt2_v<float> * boost::math::erfc_inv(2 * bounded);
}

Eigen::ArrayXf compute_signal_densities(const Vector& p_values) {
  const float shape = hyperparameters.rank_model.beta_shape;
  return (shape / (1 - shape) * (((shape - 1) * p_values.array().log()).exp() - 1)).max(0);
}

double fit_signal_proportion(const Eigen::ArrayXf& densities) {
  // The log-likelihood is concave, so bisection on the sign of its derivative finds the maximum.
  constexpr int iteration_count = 14;
  double lower = 0;
  double upper = hyperparameters.model.max_detectable_fraction;
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    const auto middle = static_cast<float>(std::midpoint(lower, upper));
    const double derivative =
        ((densities - 1) / (1 + middle * (densities - 1))).cast<double>().sum();
    (derivative > 0 ? lower : upper) = middle;
  }
  return std::max(lower, min_signal_proportion);
}

double compute_mixture_gain(const Eigen::ArrayXf& densities, double proportion) {
  return (1 + proportion * (densities.cast<double>() - 1)).log().sum();
}

Vector compute_rank_log_odds(const Labels& labels, const Eigen::ArrayXf& densities,
                             double proportion, const Vector& shifts) {
  const auto& parameters = hyperparameters.rank_model;
  const std::vector<int> sizes = labels.count_targets();
  const Eigen::ArrayXf odds_factors = shifts.array().exp();
  // Expectation-maximisation of each TF's odds of a detectable edge.
  Eigen::ArrayXd tf_odds =
      Eigen::ArrayXd::Constant(labels.tf_count(), proportion / (1 - proportion));
  Eigen::ArrayXd posterior_counts(labels.tf_count());
  Eigen::ArrayXd prior_counts(labels.tf_count());
  for (int iteration = 0; iteration < parameters.iteration_count; ++iteration) {
    posterior_counts.setConstant(parameters.pseudoedge_count * proportion);
    prior_counts = parameters.pseudoedge_count * tf_odds / (1 + tf_odds);
    for (Index edge = 0; edge < labels.edge_count(); ++edge) {
      const int tf = labels.get_tf(edge);
      const double odds = tf_odds[tf] * odds_factors[edge];
      posterior_counts[tf] += odds * densities[edge] / (1 + odds * densities[edge]);
      prior_counts[tf] += odds / (1 + odds);
    }
    for (Index tf = 0; tf < labels.tf_count(); ++tf) {
      const double total = sizes[tf] + parameters.pseudoedge_count;
      tf_odds[tf] *= posterior_counts[tf] / (total - posterior_counts[tf]) *
                     (total - prior_counts[tf]) / prior_counts[tf];
    }
  }

  // Some real edges are undetectable and have uniform p-values.
  const double real_factor =
      std::exp(parameters.max_undetectable_log_odds * (1 - proportion) * (1 - proportion));
  Vector log_odds(labels.edge_count());
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    const double odds = tf_odds[labels.get_tf(edge)] * odds_factors[edge];
    const double detectable = odds / (1 + odds);
    const double real = real_factor * odds / (1 + real_factor * odds);
    log_odds[edge] = std::log((detectable * densities[edge] + real - detectable) / (1 - real));
  }
  return log_odds;
}

}  // namespace regwire::inference
