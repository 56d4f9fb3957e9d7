#include "regwire/numeric/hypergeometric.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "regwire/core/random.hpp"

namespace regwire {
namespace {

double compute_binomial(Index n, Index k) {
  if (k < 0 || k > n) return 0;
  double combination_count = 1;
  for (Index i = 1; i <= k; ++i)
    combination_count *= static_cast<double>(n - k + i) / static_cast<double>(i);
  return combination_count;
}

TEST(Hypergeometric, GivesThePublishedValues) {
  const auto compute_p_value = [](Index selected, Index overlap) {
    return std::pow(10, -compute_hypergeometric_score({6698, 3755, selected, overlap}));
  };
  EXPECT_NEAR(compute_p_value(145, 103), 1.288e-4, 1e-7);
  EXPECT_NEAR(compute_p_value(2, 2), 0.314, 1e-3);
  EXPECT_EQ(compute_p_value(145, 0), 1);
}

TEST(Hypergeometric, EqualsTheSumOfItsTerms) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Index population = 1 + random.draw_index(40);
    const Index marked = random.draw_index(population + 1);
    const Index selected = random.draw_index(population + 1);
    const Index overlap = random.draw_index(std::min(marked, selected) + 1);
    double combination_count = 0;
    for (Index x = overlap; x <= selected; ++x) {
      combination_count +=
          compute_binomial(marked, x) * compute_binomial(population - marked, selected - x);
    }
    EXPECT_NEAR(compute_hypergeometric_score({population, marked, selected, overlap}),
                -std::log10(combination_count / compute_binomial(population, selected)), 1e-10);
  }
}

TEST(Hypergeometric, DoesNotSaturate) {
  constexpr Index population = 200'000'000;
  constexpr Index marked = 5000;
  double expected = 0;
  for (Index i = 0; i < marked; ++i) {
    expected += std::log10(static_cast<double>(population - i) / static_cast<double>(marked - i));
  }
  EXPECT_GT(expected, 20'000);
  EXPECT_NEAR(compute_hypergeometric_score({population, marked, marked, marked}), expected, 1e-5);
}

}  // namespace
}  // namespace regwire
