#include "methods/activity/p_values.hpp"

#include <algorithm>

#include "numeric/statistics.hpp"

namespace regwire {

Matrix compute_t_p_values(const Matrix& t_values, double degrees_of_freedom,
                          const RunContext& run) {
  Matrix p_values(t_values.rows(), t_values.cols());
  run.parallel_for(t_values.rows(), [&](Index row) {
    for (Index column = 0; column < t_values.cols(); ++column) {
      p_values(row, column) =
          static_cast<float>(compute_t_two_sided_tail(t_values(row, column), degrees_of_freedom));
    }
  });
  return p_values;
}

Matrix adjust_column_p_values(const Matrix& p_values, const RunContext& run) {
  constexpr Index columns_per_block = 64;
  Matrix adjusted(p_values.rows(), p_values.cols());
  run.parallel_blocks(p_values.cols(), columns_per_block, [&](Index first, Index size) {
    MatrixD block = p_values.middleCols(first, size).transpose().cast<double>();
    for (Index sample = 0; sample < size; ++sample) {
      const std::span<double> values(&block(sample, 0), block.cols());
      std::ranges::copy(adjust_p_values(values), values.begin());
    }
    adjusted.middleCols(first, size) = block.transpose().cast<float>();
  });
  return adjusted;
}

}  // namespace regwire
