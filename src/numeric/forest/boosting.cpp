#include "numeric/forest/boosting.hpp"

#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "core/simd.hpp"
#include "numeric/forest/validation.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/vector_kernels.hpp"

namespace regwire {
namespace {

/// The learning rate times the number of rounds. Holding it fixed makes more rounds reduce the
/// importances' variance without changing the regularisation. With 1,000 rounds it gives
/// GRNBoost2's rate of 0.01. Stopping after half of the rounds lowered the mean AUPR of seven data
/// sets by 2%.
constexpr double total_shrinkage = 10;

REGWIRE_VECTORISED void write_step_function(const float* values, float threshold, float left_value,
                                            float right_value, float* output, Index size) {
  for (Index index = 0; index < size; ++index) {
    output[index] = values[index] < threshold ? left_value : right_value;
  }
}

/// Cycles through random permutations of the predictors, so that all are drawn equally often.
class PredictorSampler {
 public:
  explicit PredictorSampler(Index predictor_count)
      : permutation_(make_index_range(predictor_count)) {}

  int draw_predictor(Random& random) {
    if (next_index_ == 0) random.shuffle(permutation_);
    const int predictor = permutation_[next_index_];
    next_index_ = (next_index_ + 1) % permutation_.size();
    return predictor;
  }

 private:
  std::vector<int> permutation_;
  std::size_t next_index_ = 0;
};

}  // namespace

StumpBooster::StumpBooster(Matrix predictors, const ForestOptions& options)
    : options_(options), predictors_(std::move(predictors)), sorted_predictors_(predictors_) {
  forest::validate_predictors(predictors_, options);
  for (auto row : sorted_predictors_.rowwise()) std::sort(row.begin(), row.end());
}

void StumpBooster::draw_stump(int predictor, Random& random, float* stump) const {
  const Index sample_count = predictors_.cols();
  const std::span<const float> sorted(sorted_predictors_.row(predictor).data(), sample_count);
  const Index minimum_count = std::ranges::upper_bound(sorted, sorted.front()) - sorted.begin();
  if (minimum_count == sample_count) {
    std::fill_n(stump, sample_count, 0.0F);
    return;
  }
  // The threshold's rank is uniform from the minimum's mid-rank upwards. In single cells the
  // minimum is a tie of many zeros, and ranks inside it all give the split "detected or not".
  const Index min_rank = (minimum_count + 1) / 2;
  const Index rank = min_rank + random.draw_index(sample_count - min_rank);
  const float threshold = sorted[std::max(rank, minimum_count)];
  const auto left_count =
      static_cast<double>(std::ranges::lower_bound(sorted, threshold) - sorted.begin());
  const double right_count = static_cast<double>(sample_count) - left_count;
  const double norm = std::sqrt(left_count * right_count * (left_count + right_count));
  write_step_function(predictors_.row(predictor).data(), threshold,
                      static_cast<float>(-right_count / norm),
                      static_cast<float>(left_count / norm), stump, sample_count);
}

Matrix StumpBooster::compute_importances(ConstMatrixRef targets,
                                         std::span<const int> excluded_predictors, Random random,
                                         const RunContext& run) const {
  const Index sample_count = predictors_.cols();
  forest::validate_targets(targets, sample_count);
  Matrix residuals = targets;
  standardise_rows(residuals);
  normalise_rows(residuals);

  const auto learning_rate = static_cast<float>(std::min(total_shrinkage / options_.trees, 1.0));
  // Subtracting rate * c times a unit stump lowers the sum of squares by rate * (2 - rate) * c^2.
  const float reduction_factor = learning_rate * (2 - learning_rate);
  PredictorSampler sampler(predictors_.rows());
  std::vector<int> candidates(options_.resolve_candidate_count(predictors_.rows()));
  Matrix stumps(std::ssize(candidates), sample_count);
  Matrix coefficients(targets.rows(), stumps.rows());
  Matrix importances = Matrix::Zero(targets.rows(), predictors_.rows());
  for (int round = 0; round < options_.trees; ++round) {
    run.throw_if_cancelled();
    for (Index index = 0; index < stumps.rows(); ++index) {
      candidates[index] = sampler.draw_predictor(random);
      draw_stump(candidates[index], random, stumps.row(index).data());
    }
    coefficients.noalias() = residuals * stumps.transpose();
    for (Index target = 0; target < targets.rows(); ++target) {
      Index best_index = -1;
      float max_magnitude = 0;
      for (Index index = 0; index < stumps.rows(); ++index) {
        const float magnitude = std::abs(coefficients(target, index));
        if (magnitude > max_magnitude && candidates[index] != excluded_predictors[target]) {
          max_magnitude = magnitude;
          best_index = index;
        }
      }
      if (best_index < 0) continue;
      importances(target, candidates[best_index]) +=
          reduction_factor * max_magnitude * max_magnitude;
      add_scaled(residuals.row(target).data(), -learning_rate * coefficients(target, best_index),
                 stumps.row(best_index).data(), sample_count);
    }
  }
  return importances;
}

}  // namespace regwire
