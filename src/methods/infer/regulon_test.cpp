#include "methods/infer/regulon_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "methods/infer/hyperparameters.hpp"
#include "methods/infer/rank_model.hpp"
#include "methods/infer/regulon_centroids.hpp"
#include "numeric/statistics.hpp"

namespace regwire::inference {
namespace {

/// Whether the prior gives a gene's TFs to its nearest neighbour more often than independent errors
/// would at `signal_proportion`.
bool has_runs(const GeneClusters& clusters, double signal_proportion) {
  const auto& parameters = hyperparameters.runs;
  const Labels& labels = clusters.labels;
  const std::vector<int> sizes = labels.count_targets();
  const std::vector<int> rows = labels.find_labelled_rows();
  double shared_count = 0;
  double expected_count = 0;
  for (const int row : rows) {
    if (clusters.neighbors[row].empty()) continue;
    for (const int tf : labels.get_tfs(row)) {
      shared_count += labels.find_edge(clusters.neighbors[row].front().row, tf) >= 0;
      expected_count += (sizes[tf] - 1.0) / std::ssize(rows);
    }
  }
  const double margin = parameters.concordance_z * std::sqrt(shared_count);
  const double concordance = (shared_count - margin - expected_count) / labels.edge_count();
  return concordance >
         std::max(parameters.min_concordance, parameters.concordance_ratio * signal_proportion);
}

/// Clusters x TFs; unlabelled rows are 0.
Matrix compute_labelled_cosines(const GeneClusters& clusters, bool excludes_neighbors,
                                const RunContext& run) {
  constexpr Index block_size = 256;
  const RegulonCentroids centroids =
      make_degree_weighted_centroids(clusters, clusters.profiles.leading);
  const std::vector<int> rows = clusters.labels.find_labelled_rows();
  Matrix cosines = Matrix::Zero(clusters.labels.row_count(), clusters.labels.tf_count());
  const auto compute_block = [&](Index first, Index size) {
    const std::vector<int> block(rows.begin() + first, rows.begin() + first + size);
    const Matrix values =
        centroids.compute_cosines(block, excludes_neighbors ? &clusters.neighbors : nullptr);
    for (Index index = 0; index < size; ++index) cosines.row(block[index]) = values.row(index);
  };
  run.parallel_blocks(std::ssize(rows), block_size, compute_block, "Testing the regulons");
  return cosines;
}

/// Per edge: the variance that its normal score contributes to its TF's sum. Targets that are each
/// other's near neighbours have correlated scores even under the null hypothesis.
Vector compute_score_variances(const GeneClusters& clusters, bool is_run_structured) {
  const Labels& labels = clusters.labels;
  Vector variances = Vector::Ones(labels.edge_count());
  for (Index row = 0; is_run_structured && row < labels.row_count(); ++row) {
    const std::span nearest(clusters.neighbors[row]);
    const auto count = std::min(nearest.size(), hyperparameters.runs.excluded_neighbor_count);
    int edge = labels.get_first_edge(row);
    for (const int tf : labels.get_tfs(row)) {
      for (const Neighbor& neighbor : nearest.first(count)) {
        if (labels.find_edge(neighbor.row, tf) >= 0) variances[edge] += neighbor.cosine;
      }
      ++edge;
    }
  }
  // A TF's edges share their null pairs, whose own sampling error matters if they are few.
  const std::vector<int> sizes = labels.count_targets();
  const float labelled_count = labels.find_labelled_rows().size();
  for (Index edge = 0; edge < variances.size(); ++edge) {
    const float size = sizes[labels.get_tf(edge)];
    variances[edge] *= 1 + size / std::max(labelled_count - size, 1.0F);
  }
  return variances * static_cast<float>(hyperparameters.prior_test.variance_inflation);
}

/// Stouffer's method: one z-score per TF.
VectorD combine_p_values(const Labels& labels, const Vector& p_values, const Vector& variances) {
  VectorD sums = VectorD::Zero(labels.tf_count());
  VectorD total_variances = VectorD::Zero(labels.tf_count());
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    sums[labels.get_tf(edge)] += to_normal_score(p_values[edge]);
    total_variances[labels.get_tf(edge)] += variances[edge];
  }
  return sums.cwiseQuotient(total_variances.cwiseMax(1).cwiseSqrt());
}

}  // namespace

RegulonTest test_regulons(const GeneClusters& clusters, double signal_proportion,
                          const RunContext& run) {
  const Labels& labels = clusters.labels;
  const bool is_run_structured = clusters.has_copied_rows || has_runs(clusters, signal_proportion);
  Matrix cosines = compute_labelled_cosines(clusters, is_run_structured, run);
  const Vector signed_p_values = compute_edge_p_values(clusters, cosines, run);
  cosines = cosines.cwiseAbs();
  const Vector absolute_p_values = compute_edge_p_values(clusters, cosines, run);

  RegulonTest test;
  if (is_run_structured) {
    const auto& parameters = hyperparameters.runs;
    const double distant_proportion =
        std::max(fit_signal_proportion(compute_signal_densities(signed_p_values)),
                 fit_signal_proportion(compute_signal_densities(absolute_p_values)));
    const double noise = parameters.distant_noise / std::sqrt(labels.edge_count());
    const double distant_fraction = (distant_proportion - noise) / signal_proportion;
    test.run_discount = std::clamp(
        parameters.distant_multiplier * (distant_fraction - parameters.leakage_fraction), 0.0, 1.0);
  }
  // The absolute cosine detects a TF that activates and represses in equal parts. The factor 2 is
  // Bonferroni's correction for taking the better of two tests.
  const Vector variances = compute_score_variances(clusters, is_run_structured);
  const VectorD z_scores = combine_p_values(labels, signed_p_values, variances)
                               .cwiseMax(combine_p_values(labels, absolute_p_values, variances));
  const std::vector<int> sizes = labels.count_targets();
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    test.p_values.push_back(sizes[tf] < 2
                                ? std::numeric_limits<double>::quiet_NaN()
                                : std::min(1.0, 2 * compute_normal_upper_tail(z_scores[tf])));
  }
  return test;
}

}  // namespace regwire::inference
