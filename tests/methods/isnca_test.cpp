#include "regwire/methods/isnca.hpp"

#include <gtest/gtest.h>

#include "core/indices.hpp"
#include "numeric/statistics.hpp"
#include "support/networks.hpp"

namespace regwire {
namespace {

using namespace testing_networks;
using Subnetworks = std::vector<std::vector<int>>;

/// The median relative residual norm on noise-free identifiable networks.
double compute_median_residual_norm(const Subnetworks& subnetworks, IsncaOptions options,
                                    const NcaOptions& solver = {}) {
  options.max_rounds = 60;
  options.tolerance = 1e-12;
  std::vector<double> residual_norms;
  for (int seed = 0; seed < 8; ++seed) {
    Random random(seed);
    const SyntheticData data =
        simulate_factors(draw_compliant_network(60, 6, random), 20, 0, false, random);
    residual_norms.push_back(
        fit_isnca(data.expression, data.network, subnetworks, solver, options).residual_norm /
        data.expression.norm());
  }
  return compute_median(residual_norms);
}

TEST(Isnca, WithoutSharedGenesEqualsNca) {
  Random random(1);
  const SparseMatrix network = parse_network(
      {"1000", "1000", "1100", "0100", "0100", "0010", "0010", "0011", "0001", "0001"});
  const SyntheticData data = simulate_factors(network, 12, 0.1, true, random);
  const NcaOptions tight{.tolerance = 1e-14};
  const NcaFit single_fit = fit_nca(data.expression, network, tight);
  EXPECT_TRUE(fit_isnca(data.expression, network, {{0, 1, 2, 3}}, tight)
                  .activities.isApprox(single_fit.activities, 1e-12));
  EXPECT_TRUE(fit_isnca(data.expression, network, {{0, 1}, {2, 3}}, tight)
                  .activities.isApprox(single_fit.activities, 1e-5));
}

TEST(Isnca, TheSequentialOrderNeverRaisesTheResidualNorm) {
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const SyntheticData data =
        simulate_factors(draw_compliant_network(60, 6, random), 20, 0.5, false, random);
    for (const Subnetworks& subnetworks :
         {Subnetworks{{0, 1}, {2, 3}, {4, 5}}, Subnetworks{{0, 1, 2, 3}, {2, 3, 4, 5}}}) {
      const NcaFit fit = fit_isnca(data.expression, data.network, subnetworks);
      EXPECT_GT(fit.objective.size(), 2);
      EXPECT_TRUE(is_non_increasing(fit.objective));
    }
  }
}

TEST(Isnca, AttenuationBelowOneLeavesABias) {
  const Subnetworks two_subnetworks{{0, 1, 2}, {3, 4, 5}};
  const auto compute_residual_norm = [&](double attenuation) {
    return compute_median_residual_norm(
        two_subnetworks, {.order = IsncaOrder::simultaneous, .attenuation = attenuation});
  };
  EXPECT_NEAR(compute_residual_norm(0), 0.4, 0.15);
  EXPECT_NEAR(compute_residual_norm(0.5), 0.13, 0.06);
  EXPECT_NEAR(compute_residual_norm(0.9), 0.028, 0.015);
  EXPECT_LT(compute_residual_norm(1), 1e-5);
  EXPECT_LT(compute_median_residual_norm(two_subnetworks, {}), 1e-10);
  EXPECT_LT(compute_median_residual_norm(two_subnetworks, {.ramp = 20}), 1e-7);
}

TEST(Isnca, SubtractsOnlyTheTfsOutsideTheSubnetwork) {
  EXPECT_LT(compute_median_residual_norm({{0, 1, 2, 3}, {2, 3, 4, 5}},
                                         {.order = IsncaOrder::simultaneous}),
            1e-5);
}

TEST(Isnca, AcceptsASubspaceSolver) {
  EXPECT_LT(compute_median_residual_norm({{0, 1, 2}, {3, 4, 5}}, {}, {.solver = NcaSolver::fast}),
            1e-4);
}

TEST(Isnca, FitsNetworksThatNcaMustPrune) {
  std::vector<double> residual_norms;
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed);
    std::vector<std::string> rows = draw_pattern_rows(60, 8, 0.4, random);
    for (std::string& row : rows) {
      for (int tf = 5; tf < 8; ++tf) row[tf] = std::min(row[tf], row[tf == 7 ? 5 : 0]);
    }
    const SyntheticData data = simulate_factors(parse_network(rows), 20, 0, false, random);
    const std::vector<int> kept = reduce_network(data.network, {}).tfs;
    ASSERT_LT(kept.size(), 8);
    const std::vector<int> genes = make_index_range(60);
    const double pruned =
        fit_nca(data.expression, extract_subnetwork(data.network, genes, kept)).residual_norm;
    for (const bool share_tfs : {false, true}) {
      const NcaFit fit =
          fit_isnca(data.expression, data.network, split_network(data.network, {}, share_tfs));
      EXPECT_LT(fit.residual_norm, pruned) << seed << " " << share_tfs;
      residual_norms.push_back(fit.residual_norm / data.expression.norm());
    }
  }
  // Alternating least squares ends in a local minimum occasionally.
  EXPECT_LT(compute_quantile(residual_norms, 0.75), 1e-2);
}

}  // namespace
}  // namespace regwire
