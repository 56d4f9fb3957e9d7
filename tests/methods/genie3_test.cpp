#include "regwire/methods/genie3.hpp"

#include <algorithm>
#include <numeric>

#include <gtest/gtest.h>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

class Genie3 : public testing::TestWithParam<ForestKind> {
 protected:
  Genie3() { std::ranges::iota(tf_rows, 0); }

  [[nodiscard]] Matrix compute_importances(int threads = 1, std::uint64_t seed = 1) const {
    return genie3_importances(expression, tf_rows, {.kind = GetParam(), .trees = 40},
                              RunContext({.threads = threads, .seed = seed}));
  }

  Matrix expression = Random(1).draw_normal_matrix(40, 50);
  std::vector<int> tf_rows = std::vector<int>(9);
};

TEST_P(Genie3, WeightsAreFractionsOfVarianceWithoutSelfEdges) {
  const Matrix weights = compute_importances();
  EXPECT_GE(weights.minCoeff(), 0);
  EXPECT_EQ(weights.diagonal().norm(), 0);
  EXPECT_LT((weights.rowwise().sum().array() - 1).abs().maxCoeff(), 0.15);
}

TEST_P(Genie3, ACopyOfATfRanksItFirst) {
  for (int tf = 0; tf < 9; ++tf) expression.row(20 + tf) = -3 * expression.row(tf);
  const Matrix weights = compute_importances();
  for (int tf = 0; tf < 9; ++tf) EXPECT_EQ(weights.row(20 + tf).maxCoeff(), weights(20 + tf, tf));
}

TEST_P(Genie3, ConstantGenesAndUnmeasuredTfsGetNoEdge) {
  expression.row(30).setConstant(7);
  tf_rows[4] = -1;
  const Matrix weights = compute_importances();
  EXPECT_EQ(weights.row(30).norm(), 0);
  EXPECT_EQ(weights.col(4).norm(), 0);
  EXPECT_GT(weights(4, 5), 0);
}

TEST_P(Genie3, AffineRescalingChangesOnlyRounding) {
  const Matrix before = compute_importances();
  expression.row(2) = (expression.row(2) * 300).array() + 17;
  expression.row(25) = (expression.row(25) * 0.01).array() - 0.02;
  EXPECT_LT((compute_importances() - before).cwiseAbs().maxCoeff(), 1e-4);
}

TEST_P(Genie3, DependsOnTheSeedButNotOnTheThreads) {
  EXPECT_EQ(compute_importances(1), compute_importances(3));
  EXPECT_NE(compute_importances(1, 1), compute_importances(1, 2));
}

INSTANTIATE_TEST_SUITE_P(Kinds, Genie3,
                         testing::Values(ForestKind::random_forest, ForestKind::extra_trees));

Matrix boost_importances(const Matrix& expression, int tf_count, int threads = 1,
                         std::uint64_t seed = 1) {
  return genie3_importances(expression, make_index_range(tf_count),
                            {.kind = ForestKind::boosted_stumps},
                            RunContext({.threads = threads, .seed = seed}));
}

TEST(Genie3Boosting, ImportanceOfOneBinaryTfHasAClosedForm) {
  // Every round selects the same stump, so its coefficient decays by 1 - rate in each round.
  Matrix expression = Random(1).draw_normal_matrix(2, 200);
  expression.row(0) = (expression.row(0).array() > 0.5F).cast<float>();
  expression.row(1) += 2 * expression.row(0);
  Matrix standardised = expression;
  standardise_rows(standardised);
  const double correlation = standardised.row(0).dot(standardised.row(1)) / 200;
  const Matrix importances = boost_importances(expression, 1);
  EXPECT_NEAR(importances(1, 0), correlation * correlation * (1 - std::pow(0.99, 2000)), 1e-4);
  EXPECT_EQ(importances(0, 0), 0);
}

TEST(Genie3Boosting, ImportancesAreFractionsOfVarianceForAnyShape) {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const int tf_count = 1 + static_cast<int>(random.draw_index(30));
    // Rounding and clipping give ties, and some constant rows.
    const Matrix expression =
        random.draw_normal_matrix(tf_count + 3, 2 + random.draw_index(40)).array().round().max(0);
    const Matrix importances = boost_importances(expression, tf_count);
    ASSERT_TRUE(importances.allFinite());
    EXPECT_GE(importances.minCoeff(), 0);
    EXPECT_LE(importances.rowwise().sum().maxCoeff(), 1.001);
    EXPECT_EQ(importances.diagonal().norm(), 0);
    for (Index gene = 0; gene < expression.rows(); ++gene) {
      if (expression.row(gene).minCoeff() < expression.row(gene).maxCoeff()) continue;
      EXPECT_EQ(importances.row(gene).norm(), 0);
      EXPECT_TRUE(gene >= tf_count || importances.col(gene).norm() == 0);
    }
  }
}

TEST(Genie3Boosting, FindsANonMonotonicRegulatorUnlessTheSamplesAreShuffled) {
  Random random(3);
  Matrix expression = random.draw_normal_matrix(21, 400);
  expression.row(20) = 0.2F * expression.row(20) + expression.row(7).cwiseAbs();
  EXPECT_GT(boost_importances(expression, 20)(20, 7), 0.3);
  expression.row(20) = Vector(expression.row(20)(random.draw_permutation(400)));
  EXPECT_LT(boost_importances(expression, 20).row(20).maxCoeff(), 0.04);
}

TEST(Genie3Boosting, IsInvariantToMonotonicTransformsOfATf) {
  Matrix expression = Random(4).draw_normal_matrix(12, 60);
  const Matrix expected = boost_importances(expression, 8).bottomRows(4);
  expression.row(2) = expression.row(2).array().exp();
  EXPECT_EQ(Matrix(boost_importances(expression, 8).bottomRows(4)), expected);
}

TEST(Genie3Boosting, DependsOnTheSeedButNotOnTheThreads) {
  const Matrix expression = Random(5).draw_normal_matrix(300, 20);
  EXPECT_EQ(boost_importances(expression, 9, 1), boost_importances(expression, 9, 3));
  EXPECT_NE(boost_importances(expression, 9, 1, 1), boost_importances(expression, 9, 1, 2));
}

TEST(StrongestEdges, AreAPrefixOfTheFullRanking) {
  const Matrix scores = (Random(2).draw_normal_matrix(30, 8) * 3).array().round();
  const auto all = select_strongest_edges(scores, scores.size());
  ASSERT_EQ(std::ssize(all), (scores.array() > 0).count());
  EXPECT_TRUE(std::ranges::is_sorted(all, std::greater(), &Triplet::value));
  for (const int count : {1, 5, 33}) {
    const auto best = select_strongest_edges(scores, count);
    ASSERT_EQ(std::ssize(best), count);
    for (int index = 0; index < count; ++index) {
      EXPECT_EQ(best[index].row(), all[index].row());
      EXPECT_EQ(best[index].col(), all[index].col());
    }
  }
}

}  // namespace
}  // namespace regwire
