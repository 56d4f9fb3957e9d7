#include "regwire/methods/nca.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "regwire/core/errors.hpp"
#include "support/networks.hpp"

namespace regwire {
namespace {

using namespace testing_networks;

SyntheticData make_problem(std::uint64_t seed, Index sample_count, double noise,
                           bool is_positive = false) {
  Random random(seed);
  return simulate_factors(draw_compliant_network(60, 6, random), sample_count, noise, is_positive,
                          random);
}

TEST(Nca, EverySolverRecoversNoiseFreeActivities) {
  using enum NcaSolver;
  for (int seed = 0; seed < 5; ++seed) {
    for (const NcaSolver solver : {als, robust, fast, ninca, posnca, nnnca}) {
      const SyntheticData data = make_problem(seed, 20, 0, solver == posnca || solver == nnnca);
      const NcaFit fit = fit_nca(data.expression, data.network, {.solver = solver});
      EXPECT_GT(compute_min_cosine(data.activities, fit.activities), 1 - 1e-8)
          << static_cast<int>(solver);
    }
  }
}

TEST(Nca, SignConstraintsKeepRepressingEdgesNegative) {
  SyntheticData data = make_problem(1, 20, 2);
  data.network.coeffs() = data.strengths.coeffs().sign().cast<float>();
  for (const NcaSolver solver : {NcaSolver::posnca, NcaSolver::nnnca}) {
    const NcaFit fit = fit_nca(data.expression, data.network, {.solver = solver});
    EXPECT_EQ((fit.strengths.coeffs() * data.strengths.coeffs()).minCoeff(), 0);
    EXPECT_LT(fit.strengths.coeffs().minCoeff(), -1);
  }
}

TEST(Nca, NeitherHalfStepRaisesTheObjective) {
  const SyntheticData data = make_problem(2, 12, 1);
  const RunContext run;
  for (const double ridge : {0.0, 1.0}) {
    const std::vector<FixedZero> zeros{{0, 0}, {1, 0}, {4, 7}};
    Strengths strengths = make_unit_strengths(data.network);
    MatrixD activities;
    std::vector<double> objective;
    const auto record_objective = [&] {
      objective.push_back((data.expression - strengths * activities).squaredNorm() +
                          ridge * (activities.squaredNorm() + strengths.squaredNorm()));
    };
    for (int sweep = 0; sweep < 10; ++sweep) {
      activities = solve_activities(compute_regulon_gram(strengths, ridge),
                                    compute_target_sums(data.expression, strengths, run), zeros);
      record_objective();
      fit_strengths(strengths, data.expression, activities, ridge, {}, run);
      record_objective();
    }
    EXPECT_TRUE(is_non_increasing(objective));

    const NcaFit fit = alternate_least_squares(data.expression, make_unit_strengths(data.network),
                                               {.activity_ridge = ridge,
                                                .strength_ridge = ridge,
                                                .max_sweeps = 10,
                                                .tolerance = 0,
                                                .momentum = false,
                                                .zeros = zeros});
    EXPECT_NEAR(fit.objective.back(), objective[18], 1e-8);
    EXPECT_NEAR(fit.residual_norm, (data.expression - strengths * activities).norm(), 1e-8);
  }
}

TEST(Nca, MomentumAndRobustnessPreserveMonotoneDescent) {
  const SyntheticData data = make_problem(3, 12, 1);
  for (const NcaSolver solver : {NcaSolver::als, NcaSolver::robust}) {
    const NcaFit fit =
        fit_nca(data.expression, data.network, {.solver = solver, .zeros = {{2, 3}}});
    EXPECT_TRUE(is_non_increasing(fit.objective));
    EXPECT_TRUE(fit.converged);
    EXPECT_EQ(fit.activities(2, 3), 0);
    EXPECT_EQ(fit.strengths.nonZeros(), data.network.nonZeros());
  }
}

TEST(Nca, AZeroGivesTheFitWithoutThatTf) {
  const RunContext run;
  for (const bool is_singular : {false, true}) {
    SyntheticData data = make_problem(4, 3, 1);
    MatrixD dense = data.strengths;
    if (is_singular) dense.col(1) = dense.col(0);
    const auto solve = [&](const std::vector<FixedZero>& zeros) {
      const Strengths strengths = dense.sparseView();
      return solve_activities(compute_regulon_gram(strengths),
                              compute_target_sums(data.expression, strengths, run), zeros);
    };
    const MatrixD constrained = solve({{1, 2}, {3, 2}});
    dense.col(1).setZero();
    dense.col(3).setZero();
    EXPECT_TRUE(constrained.col(2).isApprox(solve({}).col(2), 1e-9));
  }
}

TEST(Nca, NormalisingKeepsTheProductAndIsIdempotent) {
  SyntheticData data = make_problem(5, 8, 0);
  normalise_factors(data.strengths, data.activities, data.network);
  EXPECT_TRUE(data.expression.isApprox(data.strengths * data.activities, 1e-12));
  const MatrixD normalised = data.activities;
  normalise_factors(data.strengths, data.activities, data.network);
  EXPECT_TRUE(normalised.isApprox(data.activities, 1e-12));
  const MatrixD dense = data.strengths;
  EXPECT_GE(dense.cwiseSign().colwise().sum().minCoeff(), 0);
  EXPECT_NEAR(dense.col(0).lpNorm<1>(), dense.col(0).count(), 1e-9);
}

TEST(Nca, RestartsNeverFitWorseAndIgnoreTheThreadCount) {
  const SyntheticData data = make_problem(6, 4, 0.5);
  const NcaOptions options{.restarts = 4};
  const NcaFit serial = fit_nca(data.expression, data.network, options, RunContext({.threads = 1}));
  const NcaFit parallel =
      fit_nca(data.expression, data.network, options, RunContext({.threads = 3}));
  EXPECT_EQ(serial.activities, parallel.activities);
  EXPECT_LE(serial.objective.back(), fit_nca(data.expression, data.network).objective.back());
}

TEST(Nca, RejectsMismatchedOrMissingValues) {
  SyntheticData data = make_problem(7, 8, 0);
  EXPECT_THROW((void)fit_nca(data.expression.topRows(5), data.network), InputError);
  data.expression(0, 0) = std::nan("");
  EXPECT_THROW((void)fit_nca(data.expression, data.network), InputError);
}

TEST(Robnca, WithAHugePenaltyIsAls) {
  const SyntheticData data = make_problem(8, 20, 0.5);
  const NcaFit robust = fit_nca(data.expression, data.network,
                                {.solver = NcaSolver::robust, .outlier_penalty = 1e12});
  EXPECT_TRUE(robust.activities.isApprox(fit_nca(data.expression, data.network).activities, 1e-10));
  EXPECT_TRUE(find_outlier_samples(robust, false).empty());
}

TEST(Robnca, NamesTheCorruptedSamplesAndNoOthers) {
  for (int seed = 0; seed < 10; ++seed) {
    SyntheticData data = make_problem(seed, 30, 0.05);
    const NcaOptions options{.solver = NcaSolver::robust};
    EXPECT_TRUE(
        find_outlier_samples(fit_nca(data.expression, data.network, options), true).empty());

    Random random(seed, "corruption");
    for (const int sample : {4, 17})
      data.expression.col(sample) += 3 * draw_normal_values(60, 1, random);
    const NcaFit fit = fit_nca(data.expression, data.network, options);
    EXPECT_THAT(find_outlier_samples(fit, true), testing::ElementsAre(4, 17));
    const auto compute_recovery = [&](const NcaFit& result) {
      return compute_min_cosine(data.strengths.transpose(), result.strengths.transpose());
    };
    EXPECT_GE(compute_recovery(fit), 0.997);
    EXPECT_GT(compute_recovery(fit), compute_recovery(fit_nca(data.expression, data.network)));
  }
}

}  // namespace
}  // namespace regwire
