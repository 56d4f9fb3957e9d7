#include "numeric/statistics.hpp"

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "regwire/core/random.hpp"

namespace regwire {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

TEST(Statistics, TailsMatchClosedForms) {
  for (const double t : {0.0, 0.3, -2.0, 50.0}) {
    EXPECT_NEAR(compute_t_two_sided_tail(t, 1), 1 - 2 * std::atan(std::abs(t)) / std::numbers::pi,
                1e-14);
    EXPECT_NEAR(compute_t_two_sided_tail(t, 2), 1 - std::abs(t) / std::sqrt(2 + t * t), 1e-14);
    EXPECT_NEAR(compute_f_upper_tail(t * t, 2, 10) / std::pow(1 + t * t / 5, -5), 1, 1e-12);
  }
  EXPECT_NEAR(compute_normal_upper_tail(1.959963984540054), 0.025, 1e-15);
  EXPECT_NEAR(compute_normal_quantile(0.975), 1.959963984540054, 1e-14);
  EXPECT_NEAR(compute_chi_squared_upper_tail(3, 2), std::exp(-1.5), 1e-15);
  EXPECT_NEAR(compute_t_critical_value(0.95, 1), std::tan(0.475 * std::numbers::pi), 1e-9);
  EXPECT_TRUE(std::isnan(compute_t_two_sided_tail(std::nan(""), 3)));
}

TEST(Statistics, TTailEqualsFTailAtAnyDegreesOfFreedom) {
  for (const double degrees_of_freedom : {30.0, 299.0, 300.0, 1000.0, 20000.0}) {
    for (int step = 0; step < 40; ++step) {
      const double t = 1e-3 * std::pow(1.3, step);
      EXPECT_NEAR(compute_t_two_sided_tail(t, degrees_of_freedom) /
                      compute_f_upper_tail(t * t, 1, degrees_of_freedom),
                  1, 1e-9)
          << degrees_of_freedom << " " << t;
    }
  }
}

TEST(Statistics, AdjustmentSkipsMissingTests) {
  const std::vector<double> p_values{0.04, std::nan(""), 0.01, 0.03, 0.8};
  EXPECT_THAT(adjust_p_values(p_values),
              ElementsAre(DoubleEq(0.16 / 3), testing::IsNan(), DoubleEq(0.04), DoubleEq(0.16 / 3),
                          DoubleEq(0.8)));
}

TEST(Statistics, ComputesRanksAndQuantiles) {
  const std::vector<double> values{3, 1, 3, 7};
  EXPECT_THAT(compute_average_ranks(values), ElementsAre(2.5, 1, 2.5, 4));
  EXPECT_EQ(compute_quantile(values, 0), 1);
  EXPECT_EQ(compute_quantile(values, 0.75), 4);
  EXPECT_EQ(compute_quantile(values, 1), 7);
  EXPECT_TRUE(std::isnan(compute_median({})));
}

TEST(Statistics, RecoversTheVariancePrior) {
  Random random(1);
  std::vector<double> variances;
  for (int draw = 0; draw < 20000; ++draw) {
    const double truth = 2 / (random.draw_gamma(3) / 3);
    variances.push_back(truth * random.draw_gamma(2) / 2);
  }
  const VariancePrior prior = fit_variance_prior(variances, 4, 100);
  EXPECT_NEAR(prior.variance, 2, 0.05);
  EXPECT_NEAR(prior.degrees_of_freedom, 6, 0.5);
}

}  // namespace
}  // namespace regwire
