#include <algorithm>
#include <cmath>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "methods/competitive_test.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/group_tests.hpp"

namespace regwire {
namespace {

/// TF t has the genes t * size to (t + 1) * size - 1.
SparseMatrix make_disjoint_regulons(Index gene_count, Index tf_count, Index size) {
  SparseMatrix regulons(gene_count, tf_count);
  for (Index gene = 0; gene < tf_count * size; ++gene) regulons.insert(gene, gene / size) = 1;
  return regulons;
}

double compute_rejection_rate(const MatrixD& p_values, double level) {
  return (p_values.array() < level).cast<double>().mean();
}

TEST(NormalScores, GivesTiesTheQuantileOfTheirMidRank) {
  std::vector<float> values{7, 1, 3, 3};
  NormalScores(4).transform_values(values);
  using testing::FloatNear;
  EXPECT_THAT(values,
              testing::ElementsAre(FloatNear(1.15035, 1e-5), FloatNear(-1.15035, 1e-5), 0, 0));
}

TEST(CompetitiveTest, HoldsItsLevelWhenTargetsAreHighlyExpressed) {
  constexpr Index gene_count = 4000;
  const SparseMatrix regulons = make_disjoint_regulons(gene_count, 20, 20);
  VectorD levels = VectorD::Zero(gene_count);
  levels.head(400).setOnes();
  Matrix statistics = Random(1).draw_normal_matrix(gene_count, 200);
  statistics.topRows(400).array() += 1;
  const auto matched = CompetitiveTest(regulons, levels).compute_scores(statistics);
  EXPECT_NEAR(compute_rejection_rate(matched.p_values, 0.05), 0.047, 0.012);
  const auto unmatched = CompetitiveTest(regulons).compute_scores(statistics);
  EXPECT_GT(compute_rejection_rate(unmatched.p_values, 0.05), 0.8);
}

TEST(CompetitiveTest, FollowsTheSignsOfTheEdges) {
  SparseMatrix regulons = make_disjoint_regulons(1000, 3, 20);
  regulons.middleRows(20, 20) *= -1;
  regulons.conservativeResize(1000, 4);
  Matrix statistics = Random(1).draw_normal_matrix(1000, 1);
  statistics.topRows(40).array() += 2;
  const MatrixD z_scores = CompetitiveTest(regulons).compute_scores(statistics).z_scores;
  EXPECT_GT(z_scores(0, 0), 5);
  EXPECT_LT(z_scores(1, 0), -5);
  EXPECT_LT(std::abs(z_scores(2, 0)), 3);
  EXPECT_TRUE(std::isnan(z_scores(3, 0)));
}

/// Independent normal activities and genes, scaled by each replicate's standard deviation.
ComparisonData make_null_comparison(const Vector& deviations) {
  constexpr Index tf_count = 2000;
  Random random(1);
  ComparisonData data;
  data.activities =
      random.draw_normal_matrix(tf_count, deviations.size()) * deviations.asDiagonal();
  data.regulons = make_disjoint_regulons(5 * tf_count, tf_count, 5);
  data.tf_genes.assign(tf_count, -1);
  const Matrix expression =
      random.draw_normal_matrix(5 * tf_count, deviations.size()) * deviations.asDiagonal();
  data.read_expression = [expression](const std::vector<int>& genes,
                                      const std::vector<int>& replicates) {
    return Matrix(expression(genes, replicates));
  };
  return data;
}

TEST(GroupTests, ReplicateTestHoldsItsLevelWithUnequalSizesAndVariances) {
  for (const int small_size : {2, 3, 6}) {
    for (const float deviation : {0.3F, 1.0F, 3.0F}) {
      GroupDesign design{std::vector<int>(20), {}, {}};
      std::fill_n(design.groups.begin(), small_size, 1);
      Vector deviations = Vector::Ones(20);
      deviations.head(small_size).setConstant(deviation);
      const auto tests =
          test_tf_differences(make_null_comparison(deviations), design, ContrastKind::reference);
      const auto count = std::ranges::count_if(
          tests[0], [](const TfDifference& test) { return test.activity.p_value < 0.05; });
      EXPECT_THAT(static_cast<double>(count) / 2000,
                  testing::AllOf(testing::Gt(0.015), testing::Lt(0.07)))
          << small_size << " replicates with deviation " << deviation;
    }
  }
}

TEST(GroupTests, TrendTestHoldsItsLevel) {
  const GroupDesign design{{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5}, {}, {}};
  const TrendTests tests =
      test_tf_trends(make_null_comparison(Vector::Ones(12)), design, {0, 1, 2, 4, 8, 16});
  MatrixD p_values(tests.tfs.size(), 2);
  for (Index tf = 0; tf < p_values.rows(); ++tf) {
    p_values.row(tf) << tests.tfs[tf].evidence.replicate_p_value,
        tests.tfs[tf].evidence.competitive_p_value;
  }
  EXPECT_THAT(compute_rejection_rate(p_values.col(0), 0.05),
              testing::AllOf(testing::Gt(0.02), testing::Lt(0.06)));
  EXPECT_LT(compute_rejection_rate(p_values.col(1), 0.05), 0.05);
  EXPECT_EQ(tests.grid.front(), 0);
  EXPECT_EQ(tests.grid.back(), 16);
}

TEST(GroupTests, RejectsConfoundedDesigns) {
  const GroupDesign design{{0, 0, 1, 1}, {0, 0, 1, 1}, {}};
  EXPECT_THROW(std::ignore = test_tf_differences(make_null_comparison(Vector::Ones(4)), design,
                                                 ContrastKind::rest),
               ConfoundedDesignError);
}

}  // namespace
}  // namespace regwire
