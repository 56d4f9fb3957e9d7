#include "regwire/methods/priorboost.hpp"

#include <gtest/gtest.h>

#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/priorboost_verdict.hpp"

namespace regwire {
namespace {

constexpr int gene_count = 160;
constexpr int tf_count = 12;

/// Each gene follows two TFs, and the first genes are the TFs' own mRNA.
class PriorBoost : public testing::Test {
 protected:
  PriorBoost() {
    Random random(1);
    const Matrix activities = random.draw_normal_matrix(tf_count, 30);
    expression = 0.3 * random.draw_normal_matrix(gene_count, 30);
    expression.topRows(tf_count) += activities;
    for (int tf = 0; tf < tf_count; ++tf) tf_rows.push_back(tf);
    for (int gene = tf_count; gene < gene_count; ++gene) {
      const std::vector<int> order = random.draw_permutation(tf_count);
      for (int index = 0; index < 2; ++index) {
        expression.row(gene) += activities.row(order[index]);
        truth.emplace_back(gene, order[index], 1);
        noise.emplace_back(gene, order[index + 2], 1);
      }
    }
    const std::vector<int> order = random.draw_permutation(std::ssize(truth));
    const RankedNetwork true_edges = truth;
    const RankedNetwork false_edges = noise;
    for (std::size_t index = 0; index < order.size(); ++index) {
      truth[index] = true_edges[order[index]];
      noise[index] = false_edges[order[index]];
    }
  }

  /// Replaces `tenths` of every ten false edges by true ones.
  [[nodiscard]] RankedNetwork mix_edges(std::size_t tenths) const {
    RankedNetwork edges = noise;
    for (std::size_t index = 0; index < edges.size(); ++index) {
      if (index % 10 < tenths) edges[index] = truth[index];
    }
    return edges;
  }

  static SparseMatrix to_pattern(const RankedNetwork& edges) {
    return select_top_edges(edges, std::ssize(edges), gene_count, tf_count);
  }

  Matrix expression;
  std::vector<int> tf_rows;
  RankedNetwork truth;
  RankedNetwork noise;
};

TEST_F(PriorBoost, ANetworkAgainstItselfScoresExactlyZero) {
  const BoostEstimate score = compute_priorboost_score(expression, tf_count, truth, truth).score;
  EXPECT_EQ(score.value, 0);
  EXPECT_EQ(score.low, 0);
  EXPECT_EQ(score.high, 0);
}

TEST_F(PriorBoost, SwappingTheSidesFlipsTheSign) {
  for (const MisfitKind kind : {MisfitKind::unsquared, MisfitKind::squared}) {
    const BoostEstimate one =
        compute_priorboost_score(expression, tf_count, truth, noise, kind).score;
    const BoostEstimate other =
        compute_priorboost_score(expression, tf_count, noise, truth, kind).score;
    EXPECT_GT(one.low, 0);
    EXPECT_EQ(one.value, -other.value);
    EXPECT_EQ(one.low, -other.high);
  }
}

TEST_F(PriorBoost, MisfitDecreasesAsTrueEdgesReplaceFalseOnes) {
  double previous = INFINITY;
  for (const std::size_t tenths : {0, 4, 7, 10}) {
    const double misfit = compute_priorboost_score(expression, tf_count, mix_edges(tenths), noise)
                              .cutoffs.back()
                              .network;
    EXPECT_LT(misfit, previous) << tenths;
    previous = misfit;
  }
}

TEST_F(PriorBoost, RejectsAnEmptyNetwork) {
  EXPECT_THROW((void)compute_priorboost_score(expression, tf_count, {}, truth), InputError);
}

TEST_F(PriorBoost, GainRunsFromZeroForNoiseToOneForTheBaseline) {
  const auto compute_gain = [&](const RankedNetwork& prior) {
    return compute_prior_gains(expression, tf_rows, to_pattern(prior), truth).all_genes;
  };
  EXPECT_NEAR(compute_gain(noise).value, 0, 0.1);
  EXPECT_GT(compute_gain(mix_edges(7)).low, 0.15);
  EXPECT_NEAR(compute_gain(truth).value, 1, 0.1);
}

TEST_F(PriorBoost, MrnaLinkDependsOnTheTfAssignment) {
  // Every TF's own mRNA ranks first.
  EXPECT_NEAR(compute_mrna_link(expression, tf_rows, to_pattern(truth)),
              std::sqrt(3.0 * tf_count * (tf_count - 1) / (tf_count + 1)), 1e-9);
  std::ranges::reverse(tf_rows);
  EXPECT_LT(compute_mrna_link(expression, tf_rows, to_pattern(truth)), 2);
}

TEST(PriorBoostRule, ClassifiesAPriorByBothGainsAndTheMrnaLink) {
  using enum PriorBoostOutcome;
  const BoostEstimate negligible{0, -0.01, 0.01};
  const BoostEstimate borderline{0.1, 0.07, 0.13};
  const BoostEstimate useful{0.5, 0.45, 0.55};
  const BoostEstimate undefined{0, -INFINITY, INFINITY};
  EXPECT_EQ(classify_prior({negligible, negligible}).outcome, hurts);
  EXPECT_EQ(classify_prior({borderline, useful}).outcome, inconclusive);
  EXPECT_EQ(classify_prior({undefined, undefined}).reason, PriorBoostReason::undefined_gain);
  EXPECT_EQ(classify_prior({useful, useful}).outcome, helps);
  EXPECT_EQ(classify_prior({useful, negligible, 0}).outcome, hurts);
  EXPECT_EQ(classify_prior({useful, negligible, 5}).outcome, inconclusive);
  EXPECT_EQ(classify_prior({useful, undefined, 0}).outcome, inconclusive);
  EXPECT_EQ(classify_prior({useful, undefined, 5}).outcome, helps);
}

TEST(PriorBoostRule, ClassifiesANetworkByItsScoreUnlessTheMrnaLinksConflict) {
  using enum PriorBoostOutcome;
  const std::vector<MisfitCutoff> cutoffs{{.gene_overlap = 1, .tf_overlap = 1}};
  EXPECT_EQ(classify_network({{2, 1, 3}, cutoffs}, {5, 5}).outcome, helps);
  EXPECT_EQ(classify_network({{-2, -3, -1}, cutoffs}, {0, 5}).outcome, hurts);
  EXPECT_EQ(classify_network({{2, 1, 3}, cutoffs}, {0, 5}).outcome, inconclusive);
  EXPECT_EQ(classify_network({{2, -1, 5}, cutoffs}, {5, 5}).outcome, inconclusive);
  EXPECT_EQ(classify_network({{2, 1, 3}, {MisfitCutoff{}}}, {5, 5}).outcome, inconclusive);
}

TEST(PriorBoostCutoffs, FollowTheOriginalAndReachSmallNetworks) {
  using Counts = std::vector<Index>;
  EXPECT_EQ(list_priorboost_cutoffs(10000), (Counts{2000, 4000, 6000, 8000, 9999}));
  EXPECT_EQ(list_priorboost_cutoffs(1781), (Counts{1000, 1356, 1712}));
  EXPECT_EQ(list_priorboost_cutoffs(900), (Counts{899}));
  EXPECT_EQ(list_priorboost_cutoffs(100), (Counts{20, 40, 60, 80, 99}));
  EXPECT_EQ(list_priorboost_cutoffs(1), (Counts{1}));
}

}  // namespace
}  // namespace regwire
