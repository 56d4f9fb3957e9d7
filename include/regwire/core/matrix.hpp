#pragma once

#include <algorithm>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include "regwire/core/types.hpp"

namespace regwire {

/// Row-major, so that a gene's profile is contiguous. Large products use single precision.
using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Vector = Eigen::VectorXf;
using ConstMatrixRef = const Eigen::Ref<const Matrix>&;

/// For sums, small linear systems and methods that must recover exact solutions.
using MatrixD = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using VectorD = Eigen::VectorXd;
using ConstMatrixDRef = const Eigen::Ref<const MatrixD>&;

/// A network as genes x regulators, or a graph as genes x genes. A stored entry is an edge.
using SparseMatrix = Eigen::SparseMatrix<float, Eigen::RowMajor>;
using Triplet = Eigen::Triplet<float>;

/// Whether the compressed matrix `network` (genes x TFs) stores an entry for `pair`.
[[nodiscard]] inline bool has_edge(const SparseMatrix& network, GeneTfPair pair) {
  const int* tfs = network.innerIndexPtr();
  const int* starts = network.outerIndexPtr();
  return std::binary_search(tfs + starts[pair.gene], tfs + starts[pair.gene + 1], pair.tf);
}

/// Sparse expression as genes x samples, in compressed columns as in single-cell files.
/// The subclass adds the move operations that Eigen 3.4's type lacks.
struct SparseSamples : Eigen::SparseMatrix<float, Eigen::ColMajor> {
  using Base = Eigen::SparseMatrix<float, Eigen::ColMajor>;
  using Base::Base;
  SparseSamples() = default;
  SparseSamples(const SparseSamples&) = default;
  SparseSamples(SparseSamples&& other) noexcept { swap(other); }
  SparseSamples& operator=(SparseSamples other) noexcept {
    swap(other);
    return *this;
  }
};

}  // namespace regwire
