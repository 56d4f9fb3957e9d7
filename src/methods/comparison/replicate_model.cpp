#include "methods/comparison/replicate_model.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "numeric/statistics.hpp"

namespace regwire {
namespace {

std::vector<int> make_index_block(Index first, Index size) {
  std::vector<int> indices(size);
  std::ranges::iota(indices, static_cast<int>(first));
  return indices;
}

}  // namespace

GroupDesign GroupDesign::select_replicates(const std::vector<int>& replicates) const {
  GroupDesign subset{select_elements(groups, replicates), {}, {}};
  if (!blocks.empty()) subset.blocks = select_elements(blocks, replicates);
  if (covariates.rows() > 0) subset.covariates = covariates(Eigen::indexing::all, replicates);
  return subset;
}

Difference compute_t_test(double effect, double standard_error, double degrees_of_freedom,
                          double critical_value) {
  const double margin = critical_value * standard_error;
  return {effect, effect - margin, effect + margin,
          compute_t_two_sided_tail(effect / standard_error, degrees_of_freedom)};
}

MatrixD make_group_indicators(const std::vector<int>& groups) {
  if (groups.empty() || std::ranges::max(groups) == 0) {
    throw InputError("a comparison needs at least two groups");
  }
  MatrixD indicators = MatrixD::Zero(std::ranges::max(groups), std::ssize(groups));
  for (Index replicate = 0; replicate < indicators.cols(); ++replicate) {
    if (groups[replicate] > 0) indicators(groups[replicate] - 1, replicate) = 1;
  }
  return indicators;
}

ReplicateModel::ReplicateModel(const GroupDesign& design, const MatrixD& tested_terms)
    : blocks_(design.blocks) {
  const Index replicate_count = tested_terms.cols();
  blocks_.resize(replicate_count);
  block_sizes_ = VectorD::Zero(std::ranges::max(blocks_) + 1);
  for (const int block : blocks_) block_sizes_[block] += 1;

  // Gram-Schmidt. The triangular factor of the tested terms gives their coefficients.
  const Index tested_count = tested_terms.rows();
  basis_.resize(design.covariates.rows() + tested_count, replicate_count);
  Index rank = 0;
  const auto extend_basis = [&](MatrixD row) {
    const double tolerance = relative_rounding_error * (row.array() - row.mean()).matrix().norm();
    const bool is_constant = row.maxCoeff() - row.minCoeff() <= 1e-12 * row.cwiseAbs().maxCoeff();
    subtract_block_means(row);
    if (rank > 0) row -= (row * basis_.topRows(rank).transpose()).eval() * basis_.topRows(rank);
    if (is_constant || row.norm() <= tolerance) return false;
    basis_.row(rank++) = row.normalized();
    return true;
  };
  for (Index row = 0; row < design.covariates.rows(); ++row)
    extend_basis(design.covariates.row(row));
  for (Index row = 0; row < tested_count; ++row) {
    if (extend_basis(tested_terms.row(row))) continue;
    throw ConfoundedDesignError("the groups are confounded with the blocks or covariates");
  }
  basis_.conservativeResize(rank, Eigen::NoChange);
  const MatrixD factor = tested_terms * basis_.bottomRows(tested_count).transpose();
  to_coefficients_ =
      factor.triangularView<Eigen::Lower>().solve(MatrixD::Identity(tested_count, tested_count));

  leverages_ = block_sizes_(blocks_).cwiseInverse() + basis_.colwise().squaredNorm().transpose();
  const Index parameter_count = (block_sizes_.array() > 0).count() + rank;
  degrees_of_freedom_ = replicate_count - parameter_count;
  if (degrees_of_freedom_ < 1) {
    throw InputError(fmt::format(
        "no replicates are left to estimate the variance: the model has {} parameters for {} "
        "replicates; add samples, or use fewer groups, batches or covariates",
        parameter_count, replicate_count));
  }
}

void ReplicateModel::subtract_block_means(MatrixD& rows) const {
  VectorD means(block_sizes_.size());
  for (auto row : rows.rowwise()) {
    means.setZero();
    for (Index index = 0; index < row.size(); ++index) means[blocks_[index]] += row[index];
    means.array() /= block_sizes_.array().max(1.0);
    for (Index index = 0; index < row.size(); ++index) row[index] -= means[blocks_[index]];
  }
}

MatrixD ReplicateModel::compute_residuals(MatrixD rows) const {
  subtract_block_means(rows);
  const MatrixD coordinates = rows * basis_.transpose();
  rows.noalias() -= coordinates * basis_;
  return rows;
}

RowFits ReplicateModel::fit_rows(Index row_count, const ExpressionReader& read_rows,
                                 const RunContext& run) const {
  // A block of 512 x 128 doubles stays in the second-level cache.
  constexpr Index rows_per_task = 512;
  constexpr Index replicates_per_block = 128;
  const Index replicate_count = std::ssize(blocks_);
  const Index tested_count = to_coefficients_.rows();
  RowFits fits{MatrixD(row_count, tested_count), VectorD(row_count), VectorD(row_count)};
  run.parallel_blocks(row_count, rows_per_task, [&](Index first_row, Index size) {
    const std::vector<int> rows = make_index_block(first_row, size);
    // Subtracting the first replicate prevents cancellation in the sums of squares.
    const VectorD offsets = read_rows(rows, {0}).cast<double>();
    MatrixD coordinates = MatrixD::Zero(size, basis_.rows());
    MatrixD block_sums = MatrixD::Zero(size, block_sizes_.size());
    VectorD squares = VectorD::Zero(size);
    for (Index first = 0; first < replicate_count; first += replicates_per_block) {
      const Index count = std::min(replicates_per_block, replicate_count - first);
      const MatrixD values =
          read_rows(rows, make_index_block(first, count)).cast<double>().colwise() - offsets;
      coordinates.noalias() += values * basis_.middleCols(first, count).transpose();
      squares += values.rowwise().squaredNorm();
      for (Index row = 0; row < size; ++row) {
        for (Index index = 0; index < count; ++index) {
          block_sums(row, blocks_[first + index]) += values(row, index);
        }
      }
    }
    const VectorD residual_squares =
        squares - block_sums.cwiseAbs2() * block_sizes_.cwiseMax(1).cwiseInverse() -
        coordinates.rowwise().squaredNorm();
    fits.components.middleRows(first_row, size) = coordinates.rightCols(tested_count);
    fits.variances.segment(first_row, size) =
        (squares.array() > 0)
            .select(residual_squares.cwiseMax(0) / static_cast<double>(degrees_of_freedom_),
                    undetermined);
    fits.means.segment(first_row, size) =
        offsets + block_sums.rowwise().sum() / static_cast<double>(replicate_count);
  });
  return fits;
}

RowFits ReplicateModel::fit_rows(const Matrix& rows, const RunContext& run) const {
  const auto read_rows = [&](const std::vector<int>& indices, const std::vector<int>& replicates) {
    return Matrix(rows(indices, replicates));
  };
  return fit_rows(rows.rows(), read_rows, run);
}

}  // namespace regwire
