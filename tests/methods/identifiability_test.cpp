#include "regwire/methods/identifiability.hpp"

#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "numeric/linear_algebra.hpp"
#include "support/networks.hpp"

namespace regwire {
namespace {

using namespace testing_networks;
using testing::ElementsAre;

Index compute_rank(const MatrixD& matrix) {
  if (matrix.size() == 0) return 0;
  return (compute_svd(matrix).values.array() > 1e-9).count();
}

bool is_compliant_by_rank(const SyntheticData& data) {
  const MatrixD dense = data.strengths;
  bool compliant = compute_rank(dense) == dense.cols();
  for (Index tf = 0; tf < dense.cols() && compliant; ++tf) {
    MatrixD rest = dense;
    for (Index gene = 0; gene < dense.rows(); ++gene) {
      if (dense(gene, tf) != 0) rest.row(gene).setZero();
    }
    compliant = compute_rank(rest) == dense.cols() - 1;
  }
  return compliant;
}

/// Whether the only directions that leave S A unchanged are each TF's scale.
bool is_identifiable_by_jacobian(SyntheticData data, const std::vector<FixedZero>& zeros = {}) {
  const Index sample_count = data.activities.cols();
  for (const FixedZero zero : zeros) data.activities(zero.tf, zero.sample) = 0;
  const Index parameter_count =
      data.strengths.nonZeros() + data.activities.size() - std::ssize(zeros);
  MatrixD jacobian =
      MatrixD::Zero(data.strengths.nonZeros() + data.activities.size(), data.expression.size());
  Index row = data.activities.size();
  for (Index gene = 0; gene < data.strengths.rows(); ++gene) {
    for (Strengths::InnerIterator edge(data.strengths, gene); edge; ++edge, ++row) {
      for (Index sample = 0; sample < sample_count; ++sample) {
        const double activity = data.activities(edge.col(), sample);
        jacobian(row, gene * sample_count + sample) = activity;
        if (activity != 0)
          jacobian(edge.col() * sample_count + sample, gene * sample_count + sample) = edge.value();
      }
    }
  }
  return compute_rank(jacobian) == parameter_count - data.activities.rows();
}

bool has_empty_column(const Identifiability& identifiability, int tfs) {
  for (int tf = 0; tf < tfs; ++tf) {
    if (identifiability.get_targets(tf).empty()) return true;
  }
  return false;
}

bool is_compliant(const SparseMatrix& network, std::vector<int> tfs) {
  std::ranges::sort(tfs);
  return Identifiability(extract_subnetwork(network, find_targets(network, tfs), tfs))
      .is_compliant();
}

TEST(Identifiability, ClassifiesSmallPatternsByGenericRank) {
  EXPECT_TRUE(
      Identifiability(parse_network({"110", "110", "001", "001", "101", "011"})).is_compliant());
  EXPECT_FALSE(Identifiability(parse_network({"10", "11", "00"})).is_compliant());
}

TEST(Identifiability, MatchingRanksAndJacobianAgree) {
  Random random(1);
  const RunContext run({.threads = 1});
  int compliant = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const SyntheticData data =
        simulate_factors(parse_network(draw_pattern_rows(9, 4, 0.4, random)), 5, 0, false, random);
    const Identifiability identifiability(data.network, run);
    ASSERT_EQ(identifiability.is_compliant(), is_compliant_by_rank(data)) << trial;
    if (has_empty_column(identifiability, 4)) continue;
    ASSERT_EQ(identifiability.is_compliant(), is_identifiable_by_jacobian(data)) << trial;
    compliant += identifiability.is_compliant() ? 1 : 0;
  }
  EXPECT_GT(compliant, 60);
  EXPECT_LT(compliant, 540);
}

TEST(Identifiability, ZerosIdentifyExactlyWhenTheJacobianHasFullRank) {
  Random random(2);
  const RunContext run({.threads = 1});
  int identified_count = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const SyntheticData data =
        simulate_factors(parse_network(draw_pattern_rows(9, 4, 0.45, random)), 6, 0, false, random);
    const Identifiability identifiability(data.network, run);
    if (has_empty_column(identifiability, 4) || compute_rank(data.strengths) < 4) continue;
    std::vector<FixedZero> zeros;
    for (int tf = 0; tf < 4; ++tf) {
      if (random.draw_uniform() < 0.7)
        zeros.push_back({tf, static_cast<int>(random.draw_index(4))});
    }
    ASSERT_EQ(identifiability.is_identifiable_with(zeros), is_identifiable_by_jacobian(data, zeros))
        << trial;
    identified_count +=
        !identifiability.is_compliant() && identifiability.is_identifiable_with(zeros) ? 1 : 0;
  }
  EXPECT_GT(identified_count, 10);
}

TEST(Identifiability, NamesEachKindOfViolation) {
  const Identifiability identical(parse_network({"11000", "11000", "00110", "00100"}));
  EXPECT_EQ(identical.get_diagnosis(0).violation, IdentifiabilityViolation::identical);
  EXPECT_THAT(identical.get_diagnosis(0).related_tfs, ElementsAre(1));
  EXPECT_EQ(identical.get_diagnosis(2).violation, IdentifiabilityViolation::none);
  EXPECT_EQ(identical.get_diagnosis(3).violation, IdentifiabilityViolation::nested);
  EXPECT_EQ(identical.get_diagnosis(4).violation, IdentifiabilityViolation::no_targets);
  EXPECT_THAT(identical.list_confounded_tfs()[2], ElementsAre(3));

  // Outside the first TF's targets, the other two have one gene between them.
  const Identifiability masked(parse_network({"110", "101", "100", "100", "011"}));
  EXPECT_EQ(masked.get_diagnosis(1).violation, IdentifiabilityViolation::masked);
  EXPECT_THAT(masked.get_diagnosis(2).related_tfs, ElementsAre(0));
}

TEST(Reduction, IsCompliantAndMaximal) {
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const SparseMatrix network =
        parse_network(draw_pattern_rows(14, 10, 0.1 + 0.01 * trial, random));
    const CompliantNetwork reduced = reduce_network(network, {.max_tf_count = 6});
    ASSERT_TRUE(is_compliant(network, reduced.tfs));
    ASSERT_LE(reduced.tfs.size(), 6);
    EXPECT_EQ(reduced.genes, find_targets(network, reduced.tfs));
    for (int tf = 0; tf < 10; ++tf) {
      if (reduced.diagnoses[tf].violation == IdentifiabilityViolation::none) continue;
      std::vector<int> extended = reduced.tfs;
      extended.push_back(tf);
      EXPECT_TRUE(extended.size() > 6 || !is_compliant(network, extended)) << trial << " " << tf;
    }
  }
}

TEST(Reduction, RespectsPreferencesLimitsAndZeros) {
  const SparseMatrix network = parse_network({"110", "110", "100", "101", "001"});
  EXPECT_THAT(reduce_network(network, {}).tfs, ElementsAre(0, 2));
  EXPECT_THAT(reduce_network(network, {.preferred_tfs = {1}}).tfs, ElementsAre(1, 2));
  EXPECT_THAT(reduce_network(network, {.is_strict = true}).genes, ElementsAre(2, 3, 4));
  EXPECT_EQ(reduce_network(network, {.max_regulator_count = 1}).diagnoses[2].violation,
            IdentifiabilityViolation::too_many_regulators);
  EXPECT_THAT(reduce_network(network, {.zeros = {{1, 0}}}).tfs, ElementsAre(0, 1, 2));
  EXPECT_THAT(reduce_network(network, {.zeros = {{0, 0}}}).tfs, ElementsAre(0, 2));
}

TEST(Splitting, CoversEveryTfWithCompliantSubnetworks) {
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    const SparseMatrix network = parse_network(draw_pattern_rows(14, 10, 0.4, random));
    const bool share_tfs = trial % 2 == 1;
    std::vector<int> copy_counts(10);
    for (const auto& subnetwork : split_network(network, {}, share_tfs)) {
      EXPECT_TRUE(is_compliant(network, subnetwork));
      for (const int tf : subnetwork) ++copy_counts[tf];
    }
    EXPECT_GE(std::ranges::min(copy_counts), 1);
    EXPECT_TRUE(share_tfs || std::ranges::max(copy_counts) == 1);
  }
}

TEST(Splitting, ThePublishedExampleHasTwoCompliantSubnetworks) {
  const SparseMatrix network =
      parse_network({"1101", "1010", "0110", "0100", "1000", "0010", "1001"});
  EXPECT_EQ(Identifiability(network).get_diagnosis(3).violation, IdentifiabilityViolation::nested);
  EXPECT_TRUE(is_compliant(network, {0, 2}));
  EXPECT_TRUE(is_compliant(network, {1, 2, 3}));
  EXPECT_THAT(find_targets(network, {0, 2}), ElementsAre(0, 1, 2, 4, 5, 6));
  EXPECT_THAT(find_targets(network, {1, 2, 3}), ElementsAre(0, 1, 2, 3, 5, 6));
}

}  // namespace
}  // namespace regwire
