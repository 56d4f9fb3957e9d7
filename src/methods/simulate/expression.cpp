#include <algorithm>
#include <cmath>
#include <numbers>

#include "regwire/methods/simulate.hpp"

namespace regwire {
namespace {

// The parameters of the realistic design, as documented in docs/methods/simulate.md.
constexpr Index tfs_per_factor = 8;
constexpr double max_factor_variance = 0.7;  // As a fraction of the variance within a group.
constexpr Index tfs_per_shifted_tf = 5;
constexpr double max_mrna_coupling = 0.8;
constexpr double baseline_mean = 8;
constexpr double baseline_sd = 1.5;
constexpr double log_depth_sd = 0.3;

std::vector<Triplet> to_triplets(const SimulatedNetwork& network) {
  std::vector<Triplet> triplets;
  for (const SimulatedEdge& edge : network.edges) {
    triplets.emplace_back(edge.gene, edge.tf, edge.weight);
  }
  return triplets;
}

SparseMatrix build_strengths(const SimulatedNetwork& network,
                             const std::vector<Triplet>& triplets) {
  SparseMatrix strengths(network.gene_count, network.tf_count());
  strengths.setFromTriplets(triplets.begin(), triplets.end());
  return strengths;
}

/// Group 0 is the reference. Each other group shifts some TFs by 1 to 2 standard deviations.
Matrix draw_group_means(Index tf_count, Index group_count, Random& random) {
  Matrix means = Matrix::Zero(tf_count, group_count);
  for (Index group = 1; group < group_count; ++group) {
    std::vector<int> shifted_tfs = random.draw_permutation(tf_count);
    shifted_tfs.resize(std::max<Index>(1, tf_count / tfs_per_shifted_tf));
    for (const int tf : shifted_tfs) {
      const double sign = random.draw_uniform() < 0.5 ? -1 : 1;
      means(tf, group) = static_cast<float>(sign * (1 + random.draw_uniform()));
    }
  }
  return means;
}

}  // namespace

ExpressionModel draw_uniform_model(const SimulatedNetwork& network, Index sample_count,
                                   double noise, Random& random) {
  ExpressionModel model{.strengths = build_strengths(network, to_triplets(network)),
                        .activities = Matrix(network.tf_count(), sample_count),
                        .baseline = Vector::Zero(network.gene_count),
                        .noise = noise};
  for (float& activity : model.activities.reshaped<Eigen::RowMajor>()) {
    activity = static_cast<float>(2 * random.draw_uniform() - 1);
  }
  return model;
}

ExpressionModel draw_realistic_model(const SimulatedNetwork& network, Index sample_count,
                                     Index group_count, double noise, Random& random) {
  const Index tf_count = network.tf_count();
  std::vector<Triplet> triplets = to_triplets(network);
  for (int tf = 0; tf < tf_count; ++tf) {
    if (network.tf_rows[tf] < 0) continue;
    triplets.emplace_back(network.tf_rows[tf], tf, max_mrna_coupling * random.draw_uniform());
  }
  ExpressionModel model{.strengths = build_strengths(network, triplets),
                        .activities = random.draw_normal_matrix(tf_count, sample_count),
                        .baseline = Vector(network.gene_count),
                        .noise = noise,
                        .group_means = draw_group_means(tf_count, group_count, random)};
  for (float& level : model.baseline) {
    level = static_cast<float>(baseline_mean + baseline_sd * random.draw_normal());
  }
  for (Index sample = 0; sample < sample_count; ++sample) {
    model.groups.push_back(static_cast<int>(sample * group_count / sample_count));
  }
  const Matrix factors = random.draw_normal_matrix(1 + tf_count / tfs_per_factor, sample_count);
  for (Index tf = 0; tf < tf_count; ++tf) {
    const auto factor_variance = static_cast<float>(max_factor_variance * random.draw_uniform());
    model.activities.row(tf) *= std::sqrt(1 - factor_variance);
    model.activities.row(tf) +=
        std::sqrt(factor_variance) * factors.row(random.draw_index(factors.rows()));
    for (Index sample = 0; sample < sample_count; ++sample) {
      model.activities(tf, sample) += model.group_means(tf, model.groups[sample]);
    }
  }
  return model;
}

Matrix draw_expression(const ExpressionModel& model, const RunContext& run) {
  constexpr Index block_size = 64;  // Each block has a random stream, so this affects the values.
  Matrix expression(model.strengths.rows(), model.activities.cols());
  const auto draw_block = [&](Index first, Index size) {
    Random random(run.seed(), "simulated noise", first);
    auto block = expression.middleRows(first, size);
    block = static_cast<float>(model.noise) * random.draw_normal_matrix(size, expression.cols());
    block.noalias() += model.strengths.middleRows(first, size) * model.activities;
    block.colwise() += model.baseline.segment(first, size);
  };
  run.parallel_blocks(expression.rows(), block_size, draw_block, "Simulating expression");
  return expression;
}

void draw_counts(const ExpressionModel& model, Index first_cell, Index cell_count, double depth,
                 std::uint64_t seed, const CellCallback& on_cell) {
  Random random(seed, "simulated counts", first_cell);
  const Matrix signal = model.strengths * model.activities.middleCols(first_cell, cell_count);
  Matrix levels = signal.transpose();
  if (model.noise > 0) {
    levels +=
        static_cast<float>(model.noise) * random.draw_normal_matrix(cell_count, levels.cols());
  }
  Vector rates;
  std::vector<GeneCount> counts;
  const auto draw_exponential = [&] { return -std::log(1 - random.draw_uniform()); };
  for (Index cell = 0; cell < cell_count; ++cell) {
    rates = levels.row(cell).transpose() + model.baseline;
    rates = ((rates.array() - rates.maxCoeff()) * std::numbers::ln2_v<float>).exp();
    const double size_factor = std::exp(log_depth_sd * (random.draw_normal() - log_depth_sd / 2));
    const double scale = depth * size_factor / rates.sum();
    // One Poisson process over the concatenated rates needs draws only for the nonzero counts.
    counts.clear();
    double next_arrival = draw_exponential();
    for (int gene = 0; gene < rates.size(); ++gene) {
      next_arrival -= scale * rates[gene];
      if (next_arrival >= 0) continue;
      counts.push_back({gene, 1 + random.draw_poisson(-next_arrival)});
      next_arrival = draw_exponential();
    }
    on_cell(first_cell + cell, counts);
  }
}

}  // namespace regwire
