#include "methods/infer/training_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "methods/infer/hyperparameters.hpp"
#include "regwire/core/random.hpp"

namespace regwire::inference {
namespace {

struct SampledPair {
  TrainingPair pair;
  std::array<float, feature_count> features{};
};

double choose_negative_rate(double edge_count, double negative_count) {
  const auto& parameters = hyperparameters.sampling;
  const double sample_size =
      std::clamp(parameters.negatives_per_edge * edge_count, parameters.min_negative_count,
                 std::max(parameters.max_negative_count, edge_count));
  return sample_size / std::max(negative_count, 1.0);
}

/// Systematic sampling: a pair is selected when the cumulative probability passes an integer.
std::vector<SampledPair> sample_block(const FeatureBlock& block, const Labels& labels,
                                      const Margins& margins, double negative_rate,
                                      std::uint64_t seed) {
  constexpr int vote_feature = get_feature_index("neighbours", VoteFeature::sqrt_fraction);
  const auto& parameters = hyperparameters.sampling;
  Random random(seed, "training pairs", block.index);
  std::vector<SampledPair> sample;
  for (Index index = 0; index < std::ssize(block.rows); ++index) {
    const int row = block.rows[index];
    int next_edge = labels.get_first_edge(row);
    double cumulative_probability = random.draw_uniform();
    for (int tf = 0; tf < labels.tf_count(); ++tf) {
      if (!margins.has_targets(tf)) continue;
      TrainingPair pair{.row = row, .tf = tf};
      if (next_edge < labels.get_first_edge(row + 1) && labels.get_tf(next_edge) == tf) {
        pair.edge = next_edge++;
      } else {
        // Pairs with many votes are rare and the most informative, so they are oversampled.
        const double sqrt_votes = block.features[vote_feature](index, tf);
        const double importance = parameters.uniform_fraction + parameters.vote_fraction *
                                                                    sqrt_votes * sqrt_votes /
                                                                    margins.density();
        const double probability = std::min(1.0, negative_rate * importance);
        cumulative_probability += probability;
        if (cumulative_probability < 1) continue;
        cumulative_probability -= 1;
        pair.weight = 1 / probability;
      }
      SampledPair& selected = sample.emplace_back(pair);
      for (int feature = 0; feature < feature_count; ++feature) {
        selected.features[feature] = block.features[feature](index, tf);
      }
    }
  }
  sample.shrink_to_fit();
  return sample;
}

void standardise_features(TrainingSet& set) {
  constexpr double min_variance = 1e-10;
  using FeatureArray = Eigen::Array<double, 1, feature_count>;
  FeatureArray sums = FeatureArray::Zero();
  FeatureArray squared_sums = FeatureArray::Zero();
  double total_weight = 0;
  for (Index index = 0; index < set.size(); ++index) {
    const FeatureArray values = set.features.row(index).cast<double>();
    sums += set.pairs[index].weight * values;
    squared_sums += set.pairs[index].weight * values.square();
    total_weight += set.pairs[index].weight;
  }
  const FeatureArray variances = squared_sums / total_weight - (sums / total_weight).square();
  set.means = (sums / total_weight).cast<float>().transpose();
  set.scales = (variances > min_variance).select(variances.rsqrt(), 0).cast<float>().transpose();
  set.features.rowwise() -= set.means.transpose();
  set.features.array().rowwise() *= set.scales.transpose().array();
}

}  // namespace

Margins::Margins(const GeneClusters& clusters)
    : sizes_(clusters.labels.count_targets()), log_sizes_(clusters.labels.tf_count(), 2) {
  const Labels& labels = clusters.labels;
  const double labelled_count = labels.find_labelled_rows().size();
  const double edge_count = labels.edge_count();
  const double regulon_count = std::ranges::count_if(sizes_, [](int size) { return size > 0; });
  density_ = edge_count / (labelled_count * regulon_count);
  mean_size_ = edge_count / regulon_count;
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    log_sizes_(tf, 0) = std::log((sizes_[tf] + 1) / (mean_size_ + 1));
    log_sizes_(tf, 1) = std::log(std::max(sizes_[tf], 1) / (mean_size_ + 1));
  }
  // The method of moments: the variance of the degrees in excess of a Poisson distribution's.
  constexpr double min_relative_excess = 1e-3;
  const Vector& degrees = clusters.expected_degrees;
  const double mean = edge_count / labelled_count;
  const double excess = degrees.cast<double>().squaredNorm() / labelled_count - mean * mean - mean;
  // Means of level bins have no Poisson noise to remove.
  const float gamma_shape = labels.is_every_row_labelled()
                                ? 0
                                : mean * mean / std::max(excess, min_relative_excess * mean);
  propensities_ = (degrees.array() + gamma_shape) / static_cast<float>(mean + gamma_shape);
}

TrainingSet sample_training_set(const FeatureExtractor& extractor, const Labels& labels,
                                const Margins& margins, const RunContext& run) {
  const std::vector<int> rows = labels.find_labelled_rows();
  const double edge_count = labels.edge_count();
  const double negative_rate =
      choose_negative_rate(edge_count, edge_count / margins.density() - edge_count);
  std::vector<std::vector<SampledPair>> samples(extractor.max_block_count());
  const auto sample_pairs = [&](const FeatureBlock& block) {
    samples[block.index] = sample_block(block, labels, margins, negative_rate, run.seed());
  };
  extractor.for_each_block(rows, sample_pairs, run, "Computing features");

  TrainingSet set;
  set.tf_offsets.assign(labels.tf_count() + 1, 0);
  for (const auto& sample : samples) {
    for (const SampledPair& sampled : sample) ++set.tf_offsets[sampled.pair.tf + 1];
  }
  std::partial_sum(set.tf_offsets.begin(), set.tf_offsets.end(), set.tf_offsets.begin());
  set.pairs.resize(set.tf_offsets.back());
  set.features.resize(set.size(), feature_count);
  std::vector<Index> next_indices = set.tf_offsets;
  for (auto& sample : samples) {
    for (const SampledPair& sampled : std::exchange(sample, {})) {
      const Index index = next_indices[sampled.pair.tf]++;
      set.pairs[index] = sampled.pair;
      std::ranges::copy(sampled.features, set.features.row(index).data());
    }
  }
  standardise_features(set);
  return set;
}

}  // namespace regwire::inference
