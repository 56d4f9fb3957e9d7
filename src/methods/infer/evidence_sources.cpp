#include "methods/infer/evidence_sources.hpp"

#include <cmath>
#include <optional>

#include "methods/infer/held_out_netrex.hpp"
#include "methods/infer/hyperparameters.hpp"
#include "methods/infer/regulon_centroids.hpp"

namespace regwire::inference {
namespace {

/// Empty if no edge has its TF's minority sign.
std::optional<RegulonCentroids> make_oriented_centroids(const GeneClusters& clusters,
                                                        const Vector& exposures) {
  const Vector relative_signs = compute_relative_signs(clusters.labels);
  if (relative_signs.minCoeff() >= 0) return std::nullopt;
  SparseMatrix weights = clusters.labels.weights;
  weights.coeffs() *= 1 + 2 * relative_signs.array().min(0);
  return RegulonCentroids(clusters.profiles.leading, weights, exposures);
}

}  // namespace

int get_row_fold(int row) { return row % hyperparameters.netrex.fold_count; }

Vector compute_relative_signs(const Labels& labels) {
  Vector sign_sums = Vector::Zero(labels.tf_count());
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    sign_sums[labels.get_tf(edge)] += labels.signs[edge];
  }
  Vector relative_signs = labels.signs;
  for (Index edge = 0; edge < labels.edge_count(); ++edge) {
    if (sign_sums[labels.get_tf(edge)] < 0) relative_signs[edge] *= -1;
  }
  return relative_signs;
}

FeatureFunction prepare_votes(const GeneClusters& clusters, const RunContext& /*run*/) {
  return [&clusters](const std::vector<int>& rows, std::span<Matrix> features) {
    const auto [fraction_offset, count_offset] = hyperparameters.votes;
    const Index row_count = std::ssize(rows);
    const Index tf_count = clusters.labels.tf_count();
    // It holds the votes until they are converted.
    Matrix& sqrt_fractions = features[VoteFeature::sqrt_fraction].setZero(row_count, tf_count);
    features[VoteFeature::log_fraction].setConstant(row_count, tf_count, std::log(fraction_offset));
    features[VoteFeature::log_count].setConstant(row_count, tf_count, std::log(count_offset));
    for (Index index = 0; index < row_count; ++index) {
      float total_weight = count_offset;
      for (const Neighbor& neighbor : clusters.neighbors[rows[index]]) {
        const float squared_cosine = neighbor.cosine * neighbor.cosine;
        const float weight = squared_cosine * squared_cosine;
        total_weight += weight;
        for (SparseMatrix::InnerIterator edge(clusters.labels.weights, neighbor.row); edge;
             ++edge) {
          sqrt_fractions(index, edge.col()) += weight * edge.value();
        }
      }
      for (Index tf = 0; tf < tf_count; ++tf) {
        const float votes = sqrt_fractions(index, tf);
        if (votes == 0) continue;
        const float fraction = votes / total_weight;
        sqrt_fractions(index, tf) = std::sqrt(fraction);
        features[VoteFeature::log_fraction](index, tf) = std::log(fraction + fraction_offset);
        features[VoteFeature::log_count](index, tf) = std::log(votes + count_offset);
      }
    }
  };
}

FeatureFunction prepare_regulon_cosines(const GeneClusters& clusters, const RunContext& /*run*/) {
  const Vector exposures = compute_exposures(clusters);
  const auto make_centroids = [&](const Matrix& profiles) {
    return RegulonCentroids(profiles, clusters.labels.weights, exposures);
  };
  return [leading_centroids = make_centroids(clusters.profiles.leading),
          whitened_centroids = make_centroids(clusters.profiles.whitened),
          partial_centroids = make_centroids(clusters.profiles.partially_whitened),
          oriented_centroids = make_oriented_centroids(clusters, exposures)](
             const std::vector<int>& rows, std::span<Matrix> features) {
    using Feature = RegulonFeature;
    constexpr float min_scale = 1e-6F;
    const Matrix& leading = features[Feature::leading] = leading_centroids.compute_cosines(rows);
    features[Feature::leading_absolute] = leading.cwiseAbs();
    const Vector scales = leading.rowwise().norm() / std::sqrt(static_cast<float>(leading.cols()));
    features[Feature::leading_scaled] = leading.array().colwise() / (scales.array() + min_scale);

    const Matrix& whitened = features[Feature::whitened] = whitened_centroids.compute_cosines(rows);
    features[Feature::whitened_absolute] = whitened.cwiseAbs();
    const Vector maxima = whitened.rowwise().maxCoeff();
    features[Feature::whitened_gap] = whitened.colwise() - maxima;

    features[Feature::partially_whitened] = partial_centroids.compute_cosines(rows);
    features[Feature::partially_whitened_absolute] =
        features[Feature::partially_whitened].cwiseAbs();
    features[Feature::oriented] = oriented_centroids
                                      ? oriented_centroids->compute_cosines(rows)
                                      : Matrix::Zero(leading.rows(), leading.cols()).eval();
    features[Feature::oriented_absolute] = features[Feature::oriented].cwiseAbs();
  };
}

FeatureFunction prepare_netrex_correlations(const GeneClusters& clusters, const RunContext& run) {
  return [&clusters,
          folds = fit_held_out_activities(clusters.profiles.whitened, clusters.labels, run)](
             const std::vector<int>& rows, std::span<Matrix> features) {
    const HeldOutActivities& fold = folds[get_row_fold(rows.front())];
    const Matrix& marginal = features[NetrexFeature::marginal] =
        compute_dot_products(clusters.profiles.whitened, rows, fold.activities);
    Matrix& partial = features[NetrexFeature::partial] = marginal;
    for (Index index = 0; index < partial.rows(); ++index) {
      convert_to_partial_correlations(fold.gram, clusters.labels.get_tfs(rows[index]),
                                      {partial.row(index).data(), partial.cols()});
    }
    features[NetrexFeature::marginal_absolute] = marginal.cwiseAbs();
    features[NetrexFeature::partial_absolute] = partial.cwiseAbs();
  };
}

FeatureFunction prepare_mrna_cosines(const GeneClusters& clusters, const RunContext& /*run*/) {
  return [&clusters](const std::vector<int>& rows, std::span<Matrix> features) {
    Matrix& cosines = features[MrnaFeature::cosine] =
        compute_dot_products(clusters.profiles.leading, rows, clusters.tf_profiles);
    // A gene's cosine with itself is no evidence of autoregulation.
    for (Index index = 0; index < cosines.rows(); ++index) {
      for (Index tf = 0; tf < cosines.cols(); ++tf) {
        if (clusters.tf_clusters[tf] == rows[index]) cosines(index, tf) = 0;
      }
    }
    features[MrnaFeature::cosine_absolute] = cosines.cwiseAbs();
  };
}

}  // namespace regwire::inference
