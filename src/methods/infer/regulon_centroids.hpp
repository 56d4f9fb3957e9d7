#pragma once

#include "methods/infer/gene_clusters.hpp"

namespace regwire::inference {

/// `profiles(rows) * references.transpose()`.
[[nodiscard]] Matrix compute_dot_products(const Matrix& profiles, const std::vector<int>& rows,
                                          const Matrix& references);

/// The weighted sum of each TF's target profiles, minus its expectation for random targets. A long
/// promoter has hits of every motif, so otherwise all regulons would resemble such genes.
class RegulonCentroids {
 public:
  /// @param profiles must outlive this object
  /// @param weights rows x TFs
  /// @param exposures proportional to each row's expected weight in a random regulon
  RegulonCentroids(const Matrix& profiles, const SparseMatrix& weights, const Vector& exposures);

  /// `rows` x TFs: each row's cosine with the centroid from which its own term is removed.
  /// @param neighbors if set, the terms of each row's nearest neighbours are removed too
  [[nodiscard]] Matrix compute_cosines(const std::vector<int>& rows,
                                       const NeighborLists* neighbors = nullptr) const;

  [[nodiscard]] const Matrix& sums() const { return sums_; }  ///< TFs x components.

 private:
  /// Sets `weights` to the coefficient of `row` in each centroid.
  void get_row_weights(int row, Eigen::ArrayXf& weights) const;

  const Matrix* profiles_;
  SparseMatrix weights_;
  Vector exposures_;
  Vector total_weights_;
  Matrix sums_;
  Vector squared_norms_;
};

/// The expected label weight of each cluster in a random regulon, up to a factor.
[[nodiscard]] Vector compute_exposures(const GeneClusters& clusters);

/// Centroids of `profiles`, in which a gene has the weight 1 / sqrt(degree + 1), since a
/// target of many TFs says little about each.
[[nodiscard]] RegulonCentroids make_degree_weighted_centroids(const GeneClusters& clusters,
                                                              const Matrix& profiles);

}  // namespace regwire::inference
