#include <gtest/gtest.h>

#include <algorithm>

#include "core/indices.hpp"
#include "methods/infer/collaborative_filter.hpp"
#include "methods/infer/edge_attributes.hpp"
#include "methods/infer/feature_extractor.hpp"
#include "methods/infer/rank_model.hpp"
#include "methods/infer/selection.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire::inference {
namespace {

/// Row r lies near the centre r % `group_count`.
Matrix make_grouped_profiles(Index rows, Index group_count, float noise) {
  Random random(7);
  const Matrix centres = random.draw_normal_matrix(group_count, 40);
  Matrix profiles = noise * random.draw_normal_matrix(rows, 40);
  for (Index row = 0; row < rows; ++row) profiles.row(row) += centres.row(row % group_count);
  normalise_rows(profiles);
  return profiles;
}

Labels make_labels(const std::vector<Triplet>& edges, Index rows, Index tfs) {
  PriorSource prior{SparseMatrix(rows, tfs), {}};
  prior.confidences.setFromTriplets(edges.begin(), edges.end(),
                                    [](float old, float) { return old; });
  prior.signs = prior.confidences * 0;
  return join_priors({&prior}, make_index_range(rows), make_index_range(tfs));
}

GeneClusters make_clusters(const Matrix& profiles, const Labels& labels) {
  return cluster_genes(
      {.profiles = {profiles, profiles, profiles}, .levels = Vector::Zero(profiles.rows())}, labels,
      std::vector(labels.tf_count(), -1), {});
}

TEST(NearestNeighbors, MatchesFullSort) {
  const Matrix profiles = make_grouped_profiles(120, 6, 1);
  std::vector<int> pool = make_index_range(120);
  std::erase_if(pool, [](int row) { return row % 5 == 0; });
  const NeighborLists lists = find_nearest_neighbors(profiles, pool, {}, {.count = 7});
  const Matrix cosines = multiply_transposed(profiles, profiles, {});
  for (int row = 0; row < 120; ++row) {
    std::vector<int> expected = pool;
    std::erase(expected, row);
    std::ranges::sort(expected, {}, [&](int other) { return -cosines(row, other); });
    ASSERT_EQ(lists[row].size(), 7U);
    for (int index = 0; index < 7; ++index) EXPECT_EQ(lists[row][index].row, expected[index]);
  }
}

TEST(NearestNeighbors, IvfSearchHasHighRecall) {
  const Matrix profiles = make_grouped_profiles(1500, 97, 0.7F);
  const auto pool = make_index_range(1500);
  const NeighborLists exact = find_nearest_neighbors(profiles, pool, {}, {.count = 5});
  const NeighborLists approximate =
      find_nearest_neighbors(profiles, pool, {}, {.count = 5, .exact_limit = 300});
  int match_count = 0;
  for (const int row : pool) match_count += exact[row].back().row == approximate[row].back().row;
  EXPECT_GT(match_count, 1450);
}

TEST(InferClusters, MergesCoexpressedGenesWithIdenticalPriorRows) {
  std::vector<Triplet> edges;
  for (int gene = 0; gene < 60; ++gene) {
    edges.emplace_back(gene, gene % 20, 1);
    edges.emplace_back(gene, (gene + 3) % 20, 1);
  }
  edges.emplace_back(40, 9, 1);
  const GeneClusters clusters =
      make_clusters(make_grouped_profiles(60, 20, 0.3F), make_labels(edges, 60, 20));
  EXPECT_EQ(clusters.labels.row_count(), 21);
  EXPECT_EQ(clusters.merged_gene_count, 59);
  EXPECT_EQ(clusters.gene_clusters[0], clusters.gene_clusters[20]);
  EXPECT_NE(clusters.gene_clusters[0], clusters.gene_clusters[40]);
}

TEST(InferEvidence, FeaturesAreIndependentOfThePairsLabel) {
  const Matrix profiles = make_grouped_profiles(300, 15, 3);
  Random random(3);
  std::vector<Triplet> edges;
  for (int gene = 0; gene < 300; ++gene) {
    edges.emplace_back(gene, gene % 15, 1);
    if (gene > 0) edges.emplace_back(gene, random.draw_index(15), 1);
  }
  const auto compute_first_gene_features = [&] {
    const GeneClusters clusters = make_clusters(profiles, make_labels(edges, 300, 15));
    FeatureBlock first;
    FeatureExtractor::prepare_sources(clusters, {})
        .for_each_block({0}, [&](const FeatureBlock& block) { first = block; }, {}, {});
    return first.features;
  };
  const auto without = compute_first_gene_features();
  edges.emplace_back(0, 4, 1);
  const auto with = compute_first_gene_features();
  // The remaining difference is the edge's contribution to the prior's totals.
  for (int feature = 0; feature < feature_count; ++feature) {
    EXPECT_NEAR(with[feature](0, 4), without[feature](0, 4), 0.03) << "feature " << feature;
  }
}

TEST(InferLabels, SparsifiesDensePriorByConfidence) {
  std::vector<Triplet> edges;
  for (int pair = 0; pair < 2000; ++pair) edges.emplace_back(pair % 100, pair / 100, pair + 1);
  const Labels labels = sparsify_labels(make_labels(edges, 100, 20));
  EXPECT_EQ(labels.edge_count(), 200);
  EXPECT_GE(labels.find_edge(0, 18), 0);
  EXPECT_EQ(labels.find_edge(99, 17), -1);
}

TEST(InferReliability, RecoversTrueFractionPerConfidence) {
  Random random(5);
  std::vector<Triplet> edges;
  Vector log_odds(4000);
  for (int gene = 0; gene < 4000; ++gene) {
    edges.emplace_back(gene, 0, 1 + gene % 2);
    const bool is_real = random.draw_uniform() < (gene % 2 == 1 ? 0.8 : 0.2);
    // The exact log-odds of N(1, 1) against N(-1, 1).
    log_odds[gene] = 2 * (random.draw_normal() + (is_real ? 1 : -1));
  }
  const EdgeReliability reliability = fit_edge_reliability(make_labels(edges, 4000, 1), log_odds);
  EXPECT_NEAR(reliability.true_fraction[0], 0.2, 0.04);
  EXPECT_NEAR(reliability.true_fraction[1], 0.8, 0.04);
}

TEST(InferSelection, SelectsLongestPrefixWithinFdr) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const Matrix log_odds = (seed + 0.5F) * random.draw_normal_matrix(30, 9);
    const double fdr = random.draw_uniform() / 2;
    std::vector<float> sorted(log_odds.data(), log_odds.data() + log_odds.size());
    std::ranges::sort(sorted, std::greater());
    Index expected = 0;
    double expected_false_count = 0;
    for (Index index = 0; index < std::ssize(sorted); ++index) {
      expected_false_count += 1 / (1 + std::exp(static_cast<double>(sorted[index])));
      if (sorted[index] >= 0 && expected_false_count <= fdr * (index + 1)) expected = index + 1;
    }
    const Selection selection =
        select_edges(log_odds, log_odds, {.fdr = fdr, .max_edges = 100}, {});
    EXPECT_EQ(std::ssize(selection.confident), expected);
    ASSERT_EQ(std::ssize(selection.selected), 100);
    EXPECT_EQ(selection.selected[99].score, sorted[99]);
  }
}

TEST(InferRankModel, PValuesMatchDirectCountsWithTies) {
  Random random(2);
  std::vector<Triplet> edges;
  for (int edge = 0; edge < 600; ++edge) {
    edges.emplace_back(random.draw_index(200), random.draw_index(40), 1);
  }
  const GeneClusters clusters =
      make_clusters(make_grouped_profiles(200, 200, 1), make_labels(edges, 200, 40));
  const Labels& labels = clusters.labels;
  const Matrix statistics = (3 * random.draw_normal_matrix(labels.row_count(), 40)).array().round();
  const Vector p_values = compute_edge_p_values(clusters, statistics, {});
  const NullWeights weights = compute_null_weights(clusters);
  const double mean_degree = labels.edge_count() / 1.0 / std::ssize(labels.find_labelled_rows());
  for (int row = 0; row < labels.row_count(); ++row) {
    for (const int tf : labels.get_tfs(row)) {
      double larger = mean_degree / 2;
      double total = mean_degree;
      for (int other = 0; other < labels.row_count(); ++other) {
        if (labels.find_edge(other, tf) >= 0) continue;
        const double degree =
            std::ssize(labels.get_tfs(other)) * weights.level_factors(weights.row_bins[other], tf);
        total += degree;
        if (statistics(other, tf) > statistics(row, tf)) larger += degree;
        if (statistics(other, tf) == statistics(row, tf)) larger += degree / 2;
      }
      EXPECT_NEAR(p_values[labels.find_edge(row, tf)], larger / total, 1e-5);
    }
  }
}

TEST(InferRankModel, RecoversTheProportionOfABetaUniformMixture) {
  // Beta(1/4, 1) is one quarter uniform, so the signal proportion is 3/4 of its own.
  for (const double beta_proportion : {0.0, 0.1, 0.6}) {
    Random random(4);
    Vector p_values(20000);
    for (float& value : p_values) {
      const double exponent = random.draw_uniform() < beta_proportion ? 4 : 1;
      value = std::pow(1 - random.draw_uniform(), exponent);
    }
    EXPECT_NEAR(fit_signal_proportion(compute_signal_densities(p_values)), 0.75 * beta_proportion,
                0.015);
  }
}

TEST(InferCollaborativeFilter, PredictsOnlyStructuredPriors) {
  const auto compute_gain = [](bool is_structured) {
    Random random(6);
    std::vector<Triplet> edges;
    for (int edge = 0; edge < 3000; ++edge) {
      const int gene = random.draw_index(1000);
      const int tf = is_structured ? 5 * (gene % 8) + random.draw_index(5) : random.draw_index(40);
      edges.emplace_back(gene, tf, 1);
    }
    const Labels labels = make_labels(edges, 1000, 40);
    return fit_collaborative_filter(labels, {}).predictive_gain;
  };
  EXPECT_NEAR(compute_gain(false), 0, 0.15);
  EXPECT_GT(compute_gain(true), 1);
}

TEST(InferWeights, MatchTheClosedFormOfOrthogonalActivities) {
  Matrix activities(3, 40);
  for (int sample = 0; sample < 40; ++sample) {
    activities(0, sample) = sample % 2;
    activities(1, sample) = sample / 2 % 2;
    activities(2, sample) = sample / 4 % 2;
  }
  const Matrix expression = 3 * activities.row(0) - 4 * activities.row(1);
  const EdgeWeights fit = fit_edge_weights(expression, activities, {{0, 0}, {0, 1}, {0, 2}}, 2);
  EXPECT_NEAR(fit.weight[0], 0.6 / 1.1, 1e-5);
  EXPECT_NEAR(fit.weight[1], -0.8 / 1.1, 1e-5);
  EXPECT_NEAR(fit.weight[2], 0, 1e-5);
  EXPECT_EQ(fit.stability[1], 1);
  EXPECT_LT(fit.stability[2], 0.7);
}

TEST(InferNetwork, RejectsInvalidInputs) {
  Matrix expression = Random(1).draw_normal_matrix(5, 10);
  PriorSource prior{SparseMatrix(5, 2), SparseMatrix(5, 2)};
  EXPECT_THROW((void)infer_network(expression, {prior}, {-1, -1}), InputError);
  prior.confidences.insert(0, 0) = 1;
  EXPECT_THROW((void)infer_network(expression, {prior}, {-1}), InputError);
  EXPECT_THROW((void)infer_network(expression, {prior}, {-1, 5}), InputError);
  EXPECT_EQ(infer_network(expression, {prior}, {-1, 4}).verdict, PriorVerdict::unsupported);
  expression(1, 1) = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THROW((void)infer_network(expression, {prior}, {-1, -1}), InputError);
}

}  // namespace
}  // namespace regwire::inference
