#include "methods/infer/regulon_centroids.hpp"

#include <algorithm>

#include "methods/infer/hyperparameters.hpp"

namespace regwire::inference {

Matrix compute_dot_products(const Matrix& profiles, const std::vector<int>& rows,
                            const Matrix& references) {
  const Matrix selected = profiles(rows, Eigen::indexing::all);
  return selected * references.transpose();
}

RegulonCentroids::RegulonCentroids(const Matrix& profiles, const SparseMatrix& weights,
                                   const Vector& exposures)
    : profiles_(&profiles), weights_(weights), exposures_(exposures / exposures.sum()) {
  total_weights_ = weights.transpose() * Vector::Ones(weights.rows());
  sums_ = weights.transpose() * profiles;
  const Eigen::RowVectorXf expected_profile = exposures_.transpose() * profiles;
  sums_.noalias() -= total_weights_ * expected_profile;
  squared_norms_ = sums_.rowwise().squaredNorm();
}

void RegulonCentroids::get_row_weights(int row, Eigen::ArrayXf& weights) const {
  weights = -exposures_[row] * total_weights_;
  for (SparseMatrix::InnerIterator edge(weights_, row); edge; ++edge) {
    weights[edge.col()] += edge.value();
  }
}

Matrix RegulonCentroids::compute_cosines(const std::vector<int>& rows,
                                         const NeighborLists* neighbors) const {
  constexpr float min_squared_norm = 1e-4F;
  Matrix cosines = compute_dot_products(*profiles_, rows, sums_);
  Eigen::ArrayXf weights(cosines.cols());
  Eigen::ArrayXf norms(cosines.cols());
  for (Index index = 0; index < cosines.rows(); ++index) {
    Eigen::Map<Eigen::ArrayXf> dots(cosines.row(index).data(), cosines.cols());
    get_row_weights(rows[index], weights);
    norms = (squared_norms_.array() - weights * (2 * dots - weights)).max(min_squared_norm).sqrt();
    dots -= weights;
    if (neighbors != nullptr) {
      const std::span nearest((*neighbors)[rows[index]]);
      const auto count = std::min(nearest.size(), hyperparameters.runs.excluded_neighbor_count);
      for (const Neighbor& neighbor : nearest.first(count)) {
        get_row_weights(neighbor.row, weights);
        dots -= neighbor.cosine * weights;
      }
    }
    dots /= norms;
  }
  return cosines;
}

Vector compute_exposures(const GeneClusters& clusters) {
  const Labels& labels = clusters.labels;
  if (labels.is_every_row_labelled()) return clusters.expected_degrees;
  return labels.weights * Vector::Ones(labels.tf_count());
}

RegulonCentroids make_degree_weighted_centroids(const GeneClusters& clusters,
                                                const Matrix& profiles) {
  const Vector row_weights = (clusters.expected_degrees.array() + 1).rsqrt();
  const SparseMatrix weights = row_weights.asDiagonal() * clusters.labels.weights;
  return {profiles, weights, compute_exposures(clusters).cwiseProduct(row_weights)};
}

}  // namespace regwire::inference
