#include "regwire/numeric/forest.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>

#include "numeric/forest/split_search.hpp"
#include "numeric/forest/validation.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace forest {
namespace {

using Codes = Eigen::Matrix<Code, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Values = Eigen::Ref<const Vector>;

/// Maps `values` linearly to integers from 0 to `max_level`; constant values map to 0.
Eigen::ArrayXi quantise_values(const Values& values, double max_level) {
  const double minimum = values.minCoeff();
  const double range = values.maxCoeff() - minimum;
  const double step = range > 0 ? max_level / range : 0;
  return ((values.array().cast<double>() - minimum) * step).round().cast<int>();
}

void write_rank_codes(const Values& values, Code* codes) {
  std::vector<Code> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](Code sample) { return values[sample]; });
  Code rank = last_rank;
  for (std::size_t index = 0; index < order.size(); ++index) {
    if (index > 0 && values[order[index]] != values[order[index - 1]]) rank -= 1U << rank_shift;
    codes[order[index]] = rank | order[index];
  }
}

/// Storage that starts on a cache line, so that no row of lanes straddles two.
template <typename Value>
class LaneTable {
 public:
  explicit LaneTable(Index row_count) : storage_((row_count + padding_rows + 1) * max_lane_count) {
    void* start = storage_.data();
    std::size_t bytes = storage_.size() * sizeof(Value);
    rows_ = static_cast<Value*>(std::align(max_lane_count * sizeof(Value), 0, start, bytes));
  }
  [[nodiscard]] Value* rows() { return rows_; }

 private:
  std::vector<Value> storage_;
  Value* rows_;
};

/// Grows trees for one target, and accumulates each predictor's variance reduction.
class TreeGrower {
 public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): `grow_tree` seeds the engine for each tree.
  TreeGrower(const Codes& codes, bool is_sparse, const ForestOptions& options,
             Eigen::ArrayXi target, int excluded_predictor)
      : codes_(codes),
        is_ranked_(options.kind == ForestKind::random_forest),
        target_(std::move(target)),
        multiplicities_(codes.cols(), 1),
        residuals_(codes.cols()),
        samples_(codes.cols()),
        sides_(codes.cols()),
        table_(codes.cols()),
        sorted_residuals_(codes.cols()),
        variance_reductions_(VectorD::Zero(codes.rows())) {
    for (int predictor = 0; predictor < codes.rows(); ++predictor) {
      if (predictor != excluded_predictor) predictors_.push_back(predictor);
    }
    candidate_count_ = options.resolve_candidate_count(std::ssize(predictors_));
    lanes_.codes.fill(codes.data());
    lanes_.is_sparse = is_sparse;
  }

  void grow_tree(std::uint64_t seed) {
    engine_.seed(seed);
    enqueue_node(draw_root());
    while (!pending_.empty()) {
      const PendingNode pending = pending_.back();
      pending_.pop_back();
      if (!compute_residuals(pending)) continue;
      const NodeSplit best = find_split(pending);
      if (best.predictor >= 0) partition_node(pending, best);
    }
  }

  [[nodiscard]] const VectorD& variance_reductions() const { return variance_reductions_; }

 private:
  /// A node that has not been split yet.
  struct PendingNode {
    std::span<Sample> samples;
    int count = 0;         ///< The sum of the samples' multiplicities.
    std::int64_t sum = 0;  ///< Of the target, weighted by multiplicity.
  };

  struct NodeSplit {
    int predictor = -1;
    Code threshold = 0;
    std::int32_t gain = -1;
  };

  /// In [0, bound), from the high bits, since an LCG's low bits have short periods.
  int draw_index(int bound) { return static_cast<int>(((engine_() >> 32U) * bound) >> 32U); }

  /// The next predictor of a draw without replacement.
  int draw_predictor(int drawn_count) {
    std::swap(
        predictors_[drawn_count],
        predictors_[drawn_count + draw_index(static_cast<int>(predictors_.size()) - drawn_count)]);
    return predictors_[drawn_count];
  }

  PendingNode draw_root() {
    const auto sample_count = static_cast<int>(samples_.size());
    if (is_ranked_) {
      std::ranges::fill(multiplicities_, 0);
      for (int draw = 0; draw < sample_count; ++draw) {
        int& multiplicity = multiplicities_[draw_index(sample_count)];
        multiplicity = std::min(multiplicity + 1, max_multiplicity);
      }
    }
    PendingNode root;
    std::size_t drawn = 0;
    for (int sample = 0; sample < sample_count; ++sample) {
      samples_[drawn] = static_cast<Sample>(sample);
      drawn += multiplicities_[sample] > 0 ? 1 : 0;
      root.count += multiplicities_[sample];
      root.sum += std::int64_t{multiplicities_[sample]} * target_[sample];
    }
    root.samples = {samples_.data(), drawn};
    return root;
  }

  /// Writes the residuals of `pending`. Returns false if its target is constant.
  bool compute_residuals(const PendingNode& pending) {
    const auto mean = static_cast<int>(pending.sum / pending.count);
    int deviation_bits = 0;
    for (const Sample sample : pending.samples) {
      const int deviation = target_[sample] - mean;
      deviation_bits |= deviation;
      residuals_[sample] = multiplicities_[sample] * ((deviation << count_bits) + 1);
    }
    residuals_[pending.samples[0]] -= static_cast<int>(pending.sum % pending.count) << count_bits;
    return deviation_bits != 0;
  }

  [[nodiscard]] const Code* get_codes(int predictor) const { return codes_.row(predictor).data(); }

  [[nodiscard]] bool is_varying(int predictor, std::span<const Sample> samples) const {
    const Code* codes = get_codes(predictor);
    const Code first = codes[samples[0]];
    const unsigned shift = is_ranked_ ? rank_shift : 0;
    return std::ranges::any_of(
        samples.subspan(1), [&](Sample sample) { return (codes[sample] ^ first) >> shift != 0; });
  }

  /// Improves `best` with the `candidate_count` entries of `predictors_` that start at `first`.
  void evaluate_candidates(const PendingNode& pending, int first, int candidate_count,
                           NodeSplit& best) {
    lanes_.candidate_count = candidate_count;
    for (int lane = 0; lane < candidate_count; ++lane)
      lanes_.codes[lane] = get_codes(predictors_[first + lane]);
    const Node node{pending.samples, pending.count, residuals_.data()};
    if (!is_ranked_) {
      constexpr int step_count = 1U << 24U;
      for (int lane = 0; lane < candidate_count; ++lane) {
        fractions_[lane] = static_cast<float>(draw_index(step_count)) / step_count;
      }
    }
    const Split split = is_ranked_
                            ? find_best_split(node, lanes_, table_.rows(), sorted_residuals_.rows())
                            : find_random_split(node, lanes_, fractions_, table_.rows());
    if (split.gain > best.gain) {
      best = {predictors_[first + split.lane], split.threshold, split.gain};
    }
  }

  NodeSplit find_split(const PendingNode& pending) {
    NodeSplit best;
    int drawn_count = 0;
    while (drawn_count < candidate_count_) {
      const int candidate_count = std::min(max_lane_count, candidate_count_ - drawn_count);
      for (int lane = 0; lane < candidate_count; ++lane) draw_predictor(drawn_count + lane);
      evaluate_candidates(pending, drawn_count, candidate_count, best);
      drawn_count += candidate_count;
    }
    // If all candidates are constant here, drawing continues until one varies.
    for (; best.predictor < 0 && drawn_count < std::ssize(predictors_); ++drawn_count) {
      if (is_varying(draw_predictor(drawn_count), pending.samples))
        evaluate_candidates(pending, drawn_count, 1, best);
    }
    return best;
  }

  void partition_node(const PendingNode& pending, const NodeSplit& best) {
    const Code* codes = get_codes(best.predictor);
    PendingNode left;
    const std::size_t size = pending.samples.size();
    // Loads come first and stores after, as a load may have to wait for every store's address.
    for (std::size_t index = 0; index < size; ++index) {
      const Sample sample = pending.samples[index];
      const int is_left = codes[sample] <= best.threshold ? 1 : 0;
      sides_[index] = (sample << 1U) | is_left;
      const int multiplicity = multiplicities_[sample] & -is_left;
      left.count += multiplicity;
      left.sum += multiplicity * target_[sample];
    }
    std::size_t left_size = 0;
    for (std::size_t index = 0; index < size; ++index) {
      const auto sample = static_cast<Sample>(sides_[index] >> 1U);
      const unsigned is_left = sides_[index] & 1U;
      pending.samples[left_size] = sample;
      pending.samples[size - 1 - (index - left_size)] = sample;
      left_size += is_left;
    }
    left.samples = pending.samples.first(left_size);
    const PendingNode right{pending.samples.subspan(left_size), pending.count - left.count,
                            pending.sum - left.sum};

    const auto difference =
        static_cast<double>((left.sum * right.count) - (right.sum * left.count));
    variance_reductions_[best.predictor] +=
        difference * difference / (static_cast<double>(pending.count) * left.count * right.count);
    enqueue_node(left);
    enqueue_node(right);
  }

  void enqueue_node(const PendingNode& pending) {
    if (pending.samples.size() > 2) pending_.push_back(pending);
    if (pending.samples.size() == 2) split_pair(pending.samples);
  }

  /// Every split of two samples is the same, so the first predictor that varies has the best.
  void split_pair(std::span<const Sample> pair) {
    const double difference = target_[pair[0]] - target_[pair[1]];
    for (int drawn_count = 0; difference != 0 && drawn_count < std::ssize(predictors_);
         ++drawn_count) {
      const int predictor = draw_predictor(drawn_count);
      if (!is_varying(predictor, pair)) continue;
      const int first_count = multiplicities_[pair[0]];
      const int second_count = multiplicities_[pair[1]];
      variance_reductions_[predictor] +=
          difference * difference * first_count * second_count / (first_count + second_count);
      return;
    }
  }

  const Codes& codes_;
  bool is_ranked_;
  int candidate_count_ = 0;
  Eigen::ArrayXi target_;
  std::vector<int> multiplicities_;
  std::vector<Residual> residuals_;
  std::vector<Sample> samples_;
  std::vector<unsigned> sides_;  ///< During partitioning: (sample << 1) | is_left.
  std::vector<int> predictors_;  ///< The usable predictors; a node's draws are moved to the front.
  std::vector<PendingNode> pending_;
  Candidates lanes_{};
  std::array<float, max_lane_count> fractions_{};
  LaneTable<Code> table_;
  LaneTable<Residual> sorted_residuals_;
  VectorD variance_reductions_;
  /// Knuth's MMIX generator: a tree takes thousands of draws, and each costs one multiplication.
  std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>
      engine_;
};

}  // namespace
}  // namespace forest

int ForestOptions::resolve_candidate_count(Index predictor_count) const {
  // GRNBoost2's fraction. A stump is chosen from a single draw, so it needs more candidates than a
  // node of a deep tree.
  constexpr double boosting_fraction = 0.1;
  double default_count = std::sqrt(predictor_count);
  if (kind == ForestKind::boosted_stumps) {
    default_count =
        std::max(default_count, boosting_fraction * static_cast<double>(predictor_count));
  }
  return std::min(candidates.value_or(static_cast<int>(std::lround(default_count))),
                  static_cast<int>(predictor_count));
}

ForestRegressor::ForestRegressor(ConstMatrixRef predictors, const ForestOptions& options)
    : options_(options) {
  if (options.kind == ForestKind::boosted_stumps) {
    throw UsageError("ForestRegressor does not support boosted_stumps; call genie3_importances");
  }
  forest::validate_predictors(predictors, options);
  codes_.resize(predictors.rows(), predictors.cols());
  for (Index row = 0; row < predictors.rows(); ++row) {
    if (options.kind == ForestKind::random_forest) {
      forest::write_rank_codes(predictors.row(row), codes_.row(row).data());
    } else {
      codes_.row(row) = forest::quantise_values(predictors.row(row), 0x1p30).cast<forest::Code>();
    }
  }
  is_sparse_ = 2 * (codes_.array() >= forest::last_rank).count() > codes_.size();
}

Vector ForestRegressor::compute_importances(const Eigen::Ref<const Vector>& target,
                                            int excluded_predictor, Random random,
                                            const RunContext& run) const {
  const auto sample_count = static_cast<double>(codes_.cols());
  forest::validate_targets(target.transpose(), codes_.cols());
  // The finest scale on which a residual, and any sum of deviations, fits in 31 bits.
  Eigen::ArrayXi levels = forest::quantise_values(target, std::min(0x1p22, 0x1p32 / sample_count));
  const double squares = (levels.cast<double>() - levels.cast<double>().mean()).square().sum();
  if (squares == 0) return Vector::Zero(codes_.rows());

  forest::TreeGrower grower(codes_, is_sparse_, options_, std::move(levels), excluded_predictor);
  for (int tree = 0; tree < options_.trees; ++tree) {
    run.throw_if_cancelled();
    grower.grow_tree(random.draw_bits());
  }
  return (grower.variance_reductions() / (squares * options_.trees)).cast<float>();
}

}  // namespace regwire
