#include "regwire/core/random.hpp"

#include <gmock/gmock.h>

namespace regwire {
namespace {

TEST(Random, DrawsAreTheSameOnEveryPlatform) {
  Random random(1, "test", 2);
  EXPECT_THAT(random.draw_permutation(6), ::testing::ElementsAre(0, 1, 4, 2, 3, 5));
  EXPECT_NEAR(random.draw_normal(), -1.7034193830667439, 1e-12);
}

TEST(Random, SeedPurposeAndTaskEachChangeTheStream) {
  const auto first = Random(1, "a", 0).draw_bits();
  EXPECT_EQ(Random(1, "a", 0).draw_bits(), first);
  EXPECT_NE(Random(0, "a", 0).draw_bits(), first);
  EXPECT_NE(Random(1, "b", 0).draw_bits(), first);
  EXPECT_NE(Random(1, "a", 1).draw_bits(), first);
}

TEST(Random, ABootstrapLeavesOutAboutOneInE) {
  const Vector counts = Random(3).draw_bootstrap_counts(10000);
  EXPECT_EQ(counts.sum(), 10000);
  EXPECT_NEAR(static_cast<double>((counts.array() == 0).count()), 3679, 150);
}

}  // namespace
}  // namespace regwire
