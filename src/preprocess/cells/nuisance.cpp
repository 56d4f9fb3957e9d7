#include "preprocess/cells/nuisance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace regwire {
namespace {

/// A fitted curve gets at most one term for so many points.
constexpr Index points_per_term = 25;

/// Logarithms mapped smoothly into (-1, 1), so that no outlier decides a polynomial. Values that
/// differ only by rounding, such as the totals of normalised cells, give 0.
VectorD compute_bounded_logs(const VectorD& positive) {
  Eigen::ArrayXd logs = positive.array().log();
  logs -= logs.mean();
  const double standard_deviation = std::sqrt(logs.square().mean());
  if (standard_deviation < 1e-4) return VectorD::Zero(positive.size());
  return (logs / (4 * standard_deviation)).tanh();
}

/// Gram-Schmidt, leaving out the columns that earlier ones explain.
MatrixD orthonormalise_columns(const MatrixD& columns, Index max_count) {
  MatrixD basis(std::min(max_count, columns.cols()), columns.rows());
  Index rank = 0;
  for (Index index = 0; index < columns.cols() && rank < basis.rows(); ++index) {
    Eigen::RowVectorXd column = columns.col(index).transpose();
    const double length = column.norm();
    for (Index previous = 0; previous < rank; ++previous) {
      column -= column.dot(basis.row(previous)) * basis.row(previous);
    }
    if (column.norm() > 1e-4 * length) basis.row(rank++) = column.normalized();
  }
  return basis.topRows(rank).transpose();
}

template <typename Values>
void centre_batches(Values& values, const Nuisance& nuisance) {
  MatrixD means = MatrixD::Zero(nuisance.batch_count, values.cols());
  for (Index cell = 0; cell < values.rows(); ++cell) {
    means.row(nuisance.batches[cell]) += values.row(cell).template cast<double>();
  }
  means.array().colwise() /= nuisance.count_batch_cells().array().max(1);
  const Values rounded = means.cast<typename Values::Scalar>();
  for (Index cell = 0; cell < values.rows(); ++cell) {
    values.row(cell) -= rounded.row(nuisance.batches[cell]);
  }
}

}  // namespace

VectorD Nuisance::count_batch_cells() const {
  VectorD sizes = VectorD::Zero(batch_count);
  for (const int batch : batches) ++sizes[batch];
  return sizes;
}

Matrix Nuisance::compute_depth_basis() const {
  MatrixD centred = depth.cast<double>();
  centre_batches(centred, *this);
  return orthonormalise_columns(centred, std::max<Index>(1, depth.rows() / points_per_term))
      .cast<float>();
}

void Nuisance::regress_out(Matrix& scores, const Matrix& basis) const {
  centre_batches(scores, *this);
  const Matrix slopes = basis.transpose() * scores;
  scores.noalias() -= basis * slopes;
}

Matrix make_depth_polynomials(const VectorD& totals, const VectorD& detected) {
  constexpr std::array<std::pair<int, int>, max_depth_term_count> powers{
      {{0, 1}, {1, 0}, {0, 2}, {1, 1}, {2, 0}, {0, 3}, {3, 0}, {0, 4}, {0, 5}}};
  const VectorD total = compute_bounded_logs(totals);
  const VectorD log_detected = compute_bounded_logs(detected);
  Matrix terms(totals.size(), std::ssize(powers));
  for (Index cell = 0; cell < terms.rows(); ++cell) {
    for (Index term = 0; term < terms.cols(); ++term) {
      terms(cell, term) = static_cast<float>(std::pow(total[cell], powers[term].first) *
                                             std::pow(log_detected[cell], powers[term].second));
    }
  }
  return terms;
}

Matrix fit_shared_trend(const Matrix& slopes, const VectorD& level,
                        const VectorD& standard_deviation) {
  constexpr Index max_term_count = 7;
  const VectorD coordinate = compute_bounded_logs(level);
  MatrixD powers = MatrixD::Ones(level.size(), max_term_count);
  for (Index term = 1; term < max_term_count; ++term) {
    powers.col(term) = powers.col(term - 1).cwiseProduct(coordinate);
  }
  const MatrixD basis =
      orthonormalise_columns(powers, std::max<Index>(1, level.size() / points_per_term));
  MatrixD relative = slopes.cast<double>().array().colwise() / standard_deviation.array();
  const MatrixD coefficients = basis.transpose() * relative;
  relative.noalias() = basis * coefficients;
  return (relative.array().colwise() * standard_deviation.array()).cast<float>();
}

}  // namespace regwire
