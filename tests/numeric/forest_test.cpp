#include "regwire/numeric/forest.hpp"

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "numeric/forest/split_search.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using forest::Code;

/// A node of all samples, with random counts, deviations and ranks.
struct RandomNode {
  RandomNode(int size, int lanes, double zero_fraction, Random& random)
      : samples(size), codes(forest::max_lane_count, std::vector<Code>(size)) {
    std::ranges::iota(samples, 0);
    for (int sample = 0; sample < size; ++sample) {
      counts.push_back(1 + static_cast<int>(random.draw_index(3)));
      deviations.push_back(static_cast<int>(random.draw_index(201)) - 100);
      for (auto& lane : codes) {
        const auto rank =
            static_cast<Code>(random.draw_uniform() < zero_fraction ? 0 : random.draw_index(size));
        lane[sample] = (forest::last_rank - (rank << forest::rank_shift)) | sample;
      }
    }
    deviations[0] -= std::accumulate(deviations.begin(), deviations.end(), 0);
    for (int sample = 0; sample < size; ++sample) {
      residuals.push_back((deviations[sample] << forest::count_bits) + counts[sample]);
    }
    for (int lane = 0; lane < forest::max_lane_count; ++lane)
      candidates.codes[lane] = codes[lane].data();
    candidates.candidate_count = lanes;
    node = {samples, std::accumulate(counts.begin(), counts.end(), 0), residuals.data()};
  }

  /// By the definition; -1 if one side is empty.
  [[nodiscard]] double compute_gain(int lane, Code threshold) const {
    const Code* values = codes[lane].data();
    double sum = 0;
    double count = 0;
    for (const int sample : samples) {
      if (values[sample] > threshold) continue;
      sum += deviations[sample];
      count += counts[sample];
    }
    return count == 0 || count == node.count ? -1 : sum * sum / (count * (node.count - count));
  }

  std::vector<forest::Sample> samples;
  std::vector<std::vector<Code>> codes;
  std::vector<int> counts;
  std::vector<int> deviations;
  std::vector<forest::Residual> residuals;
  forest::Candidates candidates{};
  forest::Node node;
};

TEST(ForestSplit, EqualsTheBestOfAllThresholds) {
  Random random(1);
  for (int size = 2; size < 150; size += 1 + (size / 20)) {
    for (const double zero_fraction : {0.0, 0.8}) {
      RandomNode random_node(size, 1 + static_cast<int>(random.draw_index(16)), zero_fraction,
                             random);
      double best = -1;
      for (int lane = 0; lane < random_node.candidates.candidate_count; ++lane) {
        for (const Code code : random_node.codes[lane]) {
          best = std::max(best, random_node.compute_gain(lane, code | 0xffffU));
        }
      }
      for (const bool is_sparse : {false, true}) {
        random_node.candidates.is_sparse = is_sparse;
        std::vector<Code> table((size + forest::padding_rows) *
                                std::size_t{forest::max_lane_count});
        std::vector<forest::Residual> residual_buffer(table.size());
        const auto split = find_best_split(random_node.node, random_node.candidates, table.data(),
                                           residual_buffer.data());
        ASSERT_EQ(split.gain < 0, best < 0) << size;
        if (best < 0) continue;
        EXPECT_LT(split.lane, random_node.candidates.candidate_count);
        EXPECT_NEAR(random_node.compute_gain(split.lane, split.threshold), best, best * 1e-6)
            << size;
      }
    }
  }
}

class ForestOfKind : public testing::TestWithParam<ForestKind> {};

TEST_P(ForestOfKind, SplitsRemoveAllVariance) {
  Random random(2);
  const Matrix predictors = random.draw_normal_matrix(40, 60);
  const Vector target = random.draw_normal_matrix(60, 1);
  for (const int candidates : {1, 7, 17, 40}) {
    const ForestRegressor forests(predictors, {GetParam(), 100, candidates});
    const Vector importances = forests.compute_importances(target, 3, Random(1));
    EXPECT_GE(importances.minCoeff(), 0);
    EXPECT_EQ(importances[3], 0);
    // A bootstrap's variance is only near that of the samples.
    EXPECT_NEAR(importances.sum(), 1, GetParam() == ForestKind::extra_trees ? 1e-5 : 0.08);
  }
}

TEST_P(ForestOfKind, ContinuesDrawingAfterConstantPredictors) {
  Matrix predictors = Matrix::Zero(30, 40);
  predictors.row(11) = Vector::LinSpaced(40, 0, 1);
  const Vector importances = ForestRegressor(predictors, {GetParam(), 50, 2})
                                 .compute_importances(Vector::LinSpaced(40, 5, 9), -1, Random(1));
  EXPECT_NEAR(importances[11], 1, 0.08);
  EXPECT_EQ(importances.sum(), importances[11]);
}

TEST_P(ForestOfKind, IdenticalPredictorsGetEqualImportance) {
  Random random(3);
  const Matrix predictors = random.draw_normal_matrix(1, 30).replicate(4, 1);
  const Vector importances = ForestRegressor(predictors, {GetParam(), 3000, 4})
                                 .compute_importances(predictors.row(0), -1, Random(1));
  EXPECT_LT(importances.maxCoeff() - importances.minCoeff(), 0.04);
}

TEST_P(ForestOfKind, SumsDoNotOverflowAtTheMaximumSampleCount) {
  const Vector step = Vector::LinSpaced(ForestRegressor::max_sample_count, 0, 1).array().round();
  const Matrix predictors =
      (Matrix(2, step.size()) << Random(4).draw_normal_matrix(1, step.size()), step.transpose())
          .finished();
  const Vector importances =
      ForestRegressor(predictors, {GetParam(), 1, 2}).compute_importances(step, -1, Random(1));
  EXPECT_EQ(importances[0], 0);
  EXPECT_NEAR(importances[1], 1, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Forest, ForestOfKind,
                         testing::Values(ForestKind::random_forest, ForestKind::extra_trees));

TEST(Forest, RejectsInvalidInput) {
  EXPECT_THROW(ForestRegressor(Matrix::Zero(1, ForestRegressor::max_sample_count + 1), {}),
               InputError);
  EXPECT_THROW(ForestRegressor(Matrix::Constant(1, 5, NAN), {}), InputError);
  EXPECT_THROW(ForestRegressor(Matrix::Zero(1, 5), {.trees = 0}), UsageError);
}

}  // namespace
}  // namespace regwire
