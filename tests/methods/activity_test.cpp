#include "regwire/methods/activity.hpp"

#include <gtest/gtest.h>

#include "methods/activity/aucell_model.hpp"
#include "methods/activity/fit_statistics.hpp"
#include "methods/activity/prior_weights.hpp"
#include "methods/activity/regulons.hpp"
#include "regwire/core/errors.hpp"
#include "support/networks.hpp"

namespace regwire {
namespace {

using namespace testing_networks;

Strengths draw_signed_network(Index gene_count, Index tf_count, double density, Random& random) {
  Strengths network =
      make_unit_strengths(parse_network(draw_pattern_rows(gene_count, tf_count, density, random)));
  for (double& weight : network.coeffs()) weight = random.draw_uniform() < 0.3 ? -1 : 1;
  return network;
}

SparseColumns view_columns(const SparseSamples& values) {
  const auto entry_count = static_cast<std::size_t>(values.nonZeros());
  return {{values.outerIndexPtr(), static_cast<std::size_t>(values.cols() + 1)},
          {values.innerIndexPtr(), entry_count},
          {values.valuePtr(), entry_count}};
}

TEST(TargetSummation, SparseSamplesWithCorrectionsEqualTheDenseProduct) {
  Random random(1);
  for (const Index sample_count : {1, 16, 37}) {
    const Strengths network = draw_signed_network(600, 7, 0.2, random);
    const Matrix stored = random.draw_normal_matrix(600, sample_count).cwiseMax(0.0F);
    const Matrix effects = random.draw_normal_matrix(600, 3);
    const Matrix covariates = random.draw_normal_matrix(sample_count, 3);
    const Matrix batch_effects = random.draw_normal_matrix(600, 2);
    std::vector<int> batches(sample_count);
    for (int& batch : batches) batch = static_cast<int>(random.draw_index(2));
    const MatrixD values =
        (stored - effects * covariates.transpose() - batch_effects(Eigen::indexing::all, batches))
            .cast<double>();
    const Eigen::RowVectorXd means = values.colwise().mean();
    const MatrixD expected = network.transpose() * MatrixD(values.rowwise() - means);

    const TargetSummation summation(network, VectorD::Constant(600, 1.0 / 600));
    const SparseSamples sparse = stored.sparseView();
    const SampleCorrections corrections{effects, covariates, batch_effects, batches};
    for (const SampleSums& sums : {summation.sum_samples(view_columns(sparse), &corrections),
                                   summation.sum_samples(values.cast<float>())}) {
      EXPECT_TRUE(sums.target_sums.isApprox(expected, 1e-5));
      EXPECT_TRUE(sums.squared_norms.isApprox(values.colwise().squaredNorm().transpose(), 1e-5));
    }
  }
}

TEST(ActivityMap, GramAndCoefficientsEqualDenseProductsAtAnyDensity) {
  Random random(6);
  for (const double density : {0.05, 0.3}) {
    const Strengths network = draw_signed_network(600, 200, density, random);
    const MatrixD dense = network;
    EXPECT_TRUE(compute_regulon_gram(network).isApprox(dense.transpose() * dense));
    const ActivityMap map{network, draw_normal_values(200, 200, random), {}};
    const MatrixD expected = (dense * map.mixing.transpose()).cwiseProduct(dense.cwiseAbs());
    EXPECT_TRUE(MatrixD(map.compute_coefficients()).isApprox(expected));
  }
}

/// A gene's AUCell score by enumeration of the ranks that its ties allow.
double compute_expected_recovery(const Vector& values, Index gene, Index rank_cutoff) {
  const Index higher_count = (values.array() > values[gene]).count();
  const Index tie_count = (values.array() == values[gene]).count();
  Index sum = 0;
  for (Index rank = higher_count + 1; rank <= higher_count + tie_count; ++rank) {
    sum += std::max<Index>(0, rank_cutoff - rank);
  }
  return static_cast<double>(sum) / static_cast<double>(tie_count * rank_cutoff);
}

TEST(Aucell, EqualsEnumerationWithTiesZerosAndNegativeValues) {
  Random random(2);
  const Strengths network = draw_signed_network(120, 5, 0.2, random).cwiseAbs();
  const VectorD weight_sums = network.transpose() * VectorD::Ones(120);
  Matrix values = 2 * random.draw_normal_matrix(120, 5);
  values.col(1) = values.col(1).array().round();
  values.col(2) = (values.col(2).array().round() - 3).max(0.0F);
  values.col(3) = values.col(3).array().min(0.0F);
  values.col(4).setZero();
  for (const Index rank_cutoff : {6, 30, 120}) {
    const Matrix scores = compute_aucell(values, network, {static_cast<double>(rank_cutoff) / 120});
    for (Index sample = 0; sample < values.cols(); ++sample) {
      VectorD recoveries(120);
      for (Index gene = 0; gene < 120; ++gene) {
        recoveries[gene] = compute_expected_recovery(values.col(sample), gene, rank_cutoff);
      }
      const VectorD expected = VectorD(network.transpose() * recoveries).cwiseQuotient(weight_sums);
      EXPECT_LT((scores.col(sample).cast<double>() - expected).cwiseAbs().maxCoeff(), 1e-6)
          << rank_cutoff << " " << sample;
    }
  }
  EXPECT_THROW((void)compute_aucell(values, network, {0.001}), InputError);
}

TEST(AdaptiveActivities, ReweightingKeepsTheSignsOfASignedNetwork) {
  Random random(3);
  const Strengths network = draw_signed_network(300, 6, 0.2, random);
  const Matrix expression = random.draw_normal_matrix(300, 2) * random.draw_normal_matrix(2, 60);
  const AdaptiveFit fit = fit_adaptive_activities(expression, network, Baseline::mean);
  EXPECT_GT((fit.map.weights.coeffs() * network.coeffs()).minCoeff(), 0);
}

TEST(AdaptiveActivities, ReweightingDoesNotInflateLargeUnrelatedRegulons) {
  Random random(4);
  const Strengths network = draw_signed_network(3000, 8, 0.3, random);
  Matrix expression = 0.3F * random.draw_normal_matrix(3000, 6);
  expression.leftCols(3).colwise() += Vector(random.draw_normal_matrix(3000, 1));
  const auto compute_norm = [&](int rounds) {
    return fit_adaptive_activities(expression, network, Baseline::mean,
                                   {.reweighting_rounds = rounds})
        .map.apply(expression, RunContext())
        .norm();
  };
  EXPECT_LT(compute_norm(2), 1.8 * compute_norm(0));
}

TEST(CombinePriors, ALargeUnsignedPriorNeitherOutweighsNorContradictsASignedOne) {
  SparseMatrix curated(200, 1);
  SparseMatrix binding(200, 1);
  SparseMatrix signs(200, 1);
  for (int gene = 0; gene < 200; ++gene) {
    (gene < 10 ? curated : binding).insert(gene, 0) = 1;
    signs.insert(gene, 0) = gene < 10 ? -1 : 0;
  }
  const Matrix weights = combine_priors({&curated, &binding}, signs);
  EXPECT_LT(weights.maxCoeff(), 0);
  EXPECT_GT(weights.topRows(10).norm(), 2 * weights.bottomRows(190).norm());
}

TEST(RegressTargets, FindsTheRegulatorsAmongManyCandidates) {
  Random random(5);
  MatrixD activities = draw_normal_values(150, 400, random);
  activities.colwise() -= activities.rowwise().mean().eval();
  const MatrixD expression = 2 * activities.row(7) - activities.row(140);
  Strengths strengths = make_unit_strengths(parse_network({std::string(150, '1')}));
  regress_targets(strengths, expression, activities, RunContext());
  MatrixD errors = strengths;
  errors(0, 7) -= 2;
  errors(0, 140) += 1;
  EXPECT_LT(errors.cwiseAbs().maxCoeff(), 0.03);
}

}  // namespace
}  // namespace regwire
