#include "numeric/ranking_scores.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "regwire/core/random.hpp"

namespace regwire {
namespace {

TEST(RankingScores, PerfectRankingScoresOne) {
  RankingAccumulator accumulator(100, 3);
  for (const double rank_key : {3, 2, 1}) accumulator.add_item(rank_key, true);
  const RankingScores scores = accumulator.compute_scores();
  EXPECT_DOUBLE_EQ(scores.aupr, 1);
  EXPECT_DOUBLE_EQ(scores.auroc, 1);
  EXPECT_DOUBLE_EQ(scores.f, 1);
  EXPECT_DOUBLE_EQ(scores.early_precision, 1);
  EXPECT_DOUBLE_EQ(scores.enrichment, 1);
}

TEST(RankingScores, OneTieScoresChance) {
  const RankingScores scores = RankingAccumulator(200, 10).compute_scores();
  EXPECT_DOUBLE_EQ(scores.aupr, 0.05);
  EXPECT_DOUBLE_EQ(scores.auroc, 0.5);
  EXPECT_EQ(scores.enrichment, 0);
  EXPECT_EQ(scores.f, 0);
}

TEST(RankingScores, GivesThePublishedScoresOfAnUnrankedPrior) {
  RankingAccumulator accumulator(152'280, 2066);
  for (int edge = 0; edge < 2066; ++edge) accumulator.add_item(0, edge < 1033);
  EXPECT_NEAR(accumulator.compute_scores().auroc, 0.7466, 5e-5);
  EXPECT_NEAR(accumulator.compute_scores().aupr, 0.2682, 0.002);
  EXPECT_DOUBLE_EQ(accumulator.compute_scores().f, 0.5);
}

TEST(RankingScores, AreNanWithoutPositives) {
  EXPECT_TRUE(std::isnan(RankingAccumulator(5, 0).compute_scores().aupr));
  EXPECT_TRUE(RankingAccumulator(5, 0).compute_curve(10).recall.empty());
}

TEST(RankingScores, AurocCountsOrderedPairsAndHalfOfTheTiedOnes) {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<std::pair<Index, bool>> items{{0, true}, {0, false}};
    for (int item = 0; item < 30; ++item)
      items.emplace_back(random.draw_index(6), random.draw_index(3) == 0);
    std::ranges::sort(items, std::greater{});
    double concordant_count = 0;
    double pair_count = 0;
    Index positive_count = 0;
    for (const auto& [rank_key, is_positive] : items) {
      positive_count += is_positive ? 1 : 0;
      for (const auto& [other_rank_key, is_other_positive] : items) {
        if (!is_positive || is_other_positive) continue;
        concordant_count += rank_key > other_rank_key ? 1 : rank_key == other_rank_key ? 0.5 : 0;
        ++pair_count;
      }
    }
    RankingAccumulator accumulator(std::ssize(items), positive_count);
    for (const auto& [rank_key, is_positive] : items) {
      if (rank_key > 0) accumulator.add_item(static_cast<double>(rank_key), is_positive);
    }
    EXPECT_NEAR(accumulator.compute_scores().auroc, concordant_count / pair_count, 1e-12);
  }
}

TEST(RankingScores, CurveInterpolatesWithinATie) {
  RankingAccumulator accumulator(10, 3);
  accumulator.add_item(1, true);
  const RankingCurve curve = accumulator.compute_curve(100);
  EXPECT_EQ(curve.recall, (std::vector{1.0 / 3, 2.0 / 3, 1.0, 1.0}));
  EXPECT_EQ(curve.precision, (std::vector<double>{1, 2 / 5.5, 0.3, 0.3}));
  EXPECT_EQ(curve.false_positive_rate, (std::vector<double>{0, 0.5, 1.0, 1.0}));
  EXPECT_EQ(RankingAccumulator(9000, 5000).compute_curve(100).recall.size(), 100U);
}

}  // namespace
}  // namespace regwire
