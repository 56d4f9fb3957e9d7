#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "methods/activity/aucell_model.hpp"
#include "methods/activity/regulons.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Replaces one sample's values by each gene's contribution to the area under the recovery curve.
class RecoveryTransform {
 public:
  explicit RecoveryTransform(Index rank_cutoff) : rank_cutoff_(rank_cutoff) {}

  /// @param implicit_zero_count the number of genes, all with the value 0, that are not in `values`
  /// @return the score of the value 0, which has been subtracted from all `scores`
  float transform_sample(std::span<const float> values, Index implicit_zero_count,
                         std::span<float> scores) {
    std::ranges::fill(scores, 0.0F);
    const Index positive_count =
        std::ranges::count_if(values, [](float value) { return value > 0; });
    const Index zero_count = implicit_zero_count + std::ranges::count(values, 0.0F);
    score_ranks(values, implicit_zero_count, scores);
    const float zero_score = compute_tie_score(positive_count, zero_count);
    if (zero_score == 0) return 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
      scores[index] = values[index] == 0 ? 0 : scores[index] - zero_score;
    }
    return zero_score;
  }

 private:
  static constexpr int bucket_bits = 10;

  /// Descending values have ascending keys.
  static std::uint32_t to_sort_key(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);  // Converts -0 to 0.
    return value < 0 ? bits : bits ^ 0x7FFFFFFFU;
  }

  /// The mean of max(0, k - r) / k over the ranks r from `preceding_count` + 1 of `tie_count`
  /// genes.
  [[nodiscard]] float compute_tie_score(Index preceding_count, Index tie_count) const {
    const Index scored_count = std::min(tie_count, rank_cutoff_ - preceding_count);
    if (scored_count <= 0) return 0;
    const Index twice_sum =
        scored_count * (2 * (rank_cutoff_ - preceding_count) - scored_count - 1);
    return static_cast<float>(twice_sum) / static_cast<float>(2 * tie_count * rank_cutoff_);
  }

  /// A bucket sort that stops at the rank cutoff. With counts, most buckets hold one distinct value
  /// and need no comparison sort.
  void score_ranks(std::span<const float> values, Index implicit_zero_count,
                   std::span<float> scores) {
    if (values.empty()) return;
    keys_.resize(values.size());
    std::ranges::transform(values, keys_.begin(), to_sort_key);
    std::uint32_t min_key = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t max_key = 0;
    for (const std::uint32_t key : keys_) {
      min_key = std::min(min_key, key);
      max_key = std::max(max_key, key);
    }
    const int shift = std::max(0, std::bit_width(max_key - min_key) - bucket_bits);
    bucket_ends_.assign((1 << bucket_bits) + 1, 0);
    for (const std::uint32_t key : keys_) ++bucket_ends_[((key - min_key) >> shift) + 1];
    std::partial_sum(bucket_ends_.begin(), bucket_ends_.end(), bucket_ends_.begin());
    entries_.resize(values.size());
    for (std::uint32_t index = 0; index < keys_.size(); ++index) {
      const std::uint32_t key = keys_[index];
      entries_[bucket_ends_[(key - min_key) >> shift]++] = {key, index};
    }

    Index first = 0;
    Index sorted_end = 0;
    while (first < std::min(rank_cutoff_, std::ssize(entries_))) {
      if (first == sorted_end) {
        sorted_end = bucket_ends_[(entries_[first].key - min_key) >> shift];
        const auto bucket = std::span(entries_).subspan(first, sorted_end - first);
        if (!std::ranges::is_sorted(bucket, {}, &Entry::key)) {
          std::ranges::sort(bucket, {}, &Entry::key);
        }
      }
      Index last = first + 1;
      while (last < sorted_end && entries_[last].key == entries_[first].key) ++last;
      const bool is_negative = values[entries_[first].index] < 0;
      const float score =
          compute_tie_score(first + (is_negative ? implicit_zero_count : 0), last - first);
      for (; first < last; ++first) scores[entries_[first].index] = score;
    }
  }

  struct Entry {
    std::uint32_t key;
    std::uint32_t index;
  };

  Index rank_cutoff_;
  std::vector<std::uint32_t> keys_;
  std::vector<int> bucket_ends_;
  std::vector<Entry> entries_;
};

Strengths normalise_weight_sums(Strengths network) {
  network.makeCompressed();
  const Eigen::ArrayXd sums = sum_by_regulon(network, network.coeffs());
  scale_regulons(network, (sums > 0).select(sums.inverse(), 0.0));
  return network;
}

}  // namespace

AucellModel::AucellModel(const Strengths& network, const AucellOptions& options)
    : gene_count_(network.rows()),
      // Halves round to even, as in pySCENIC.
      rank_cutoff_(std::lrint(options.auc_threshold * static_cast<double>(network.rows()))),
      summation_(normalise_weight_sums(network), {}),
      has_targets_((network.transpose() * VectorD::Ones(network.rows())).eval().cwiseSign()) {
  if (rank_cutoff_ < 2) {
    throw InputError(fmt::format("`auc_threshold` ({}) of {} genes must cover at least 2 genes",
                                 options.auc_threshold, gene_count_));
  }
}

Matrix AucellModel::score_samples(ConstMatrixRef expression) const {
  Matrix activities(has_targets_.size(), expression.cols());
  constexpr Index samples_per_block = 64;
  for (Index first = 0; first < expression.cols(); first += samples_per_block) {
    const Index size = std::min(samples_per_block, expression.cols() - first);
    const SparseSamples block = expression.middleCols(first, size).sparseView();
    const auto entry_count = static_cast<std::size_t>(block.nonZeros());
    activities.middleCols(first, size) =
        score_samples(SparseColumns{{block.outerIndexPtr(), static_cast<std::size_t>(size + 1)},
                                    {block.innerIndexPtr(), entry_count},
                                    {block.valuePtr(), entry_count}});
  }
  return activities;
}

Matrix AucellModel::score_samples(const SparseColumns& columns) const {
  RecoveryTransform transform(rank_cutoff_);
  std::vector<float> scores(columns.values.size());
  VectorD zero_scores(columns.sample_count());
  for (Index sample = 0; sample < columns.sample_count(); ++sample) {
    const int first = columns.starts[sample];
    const int size = columns.starts[sample + 1] - first;
    zero_scores[sample] =
        transform.transform_sample(columns.values.subspan(first, size), gene_count_ - size,
                                   std::span(scores).subspan(first, size));
  }
  MatrixD sums =
      summation_.sum_samples({columns.starts, columns.genes, scores}, nullptr).target_sums;
  sums.noalias() += has_targets_ * zero_scores.transpose();
  return sums.cwiseMax(0.0).cast<float>();
}

Matrix compute_aucell(ConstMatrixRef expression, const Strengths& network,
                      const AucellOptions& options) {
  if (expression.rows() != network.rows()) {
    throw InputError(fmt::format("the expression matrix has {} rows, but the network has {}",
                                 expression.rows(), network.rows()));
  }
  return AucellModel(network, options).score_samples(expression);
}

}  // namespace regwire
