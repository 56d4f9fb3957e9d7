#pragma once

#include <cstdint>
#include <optional>

#include "regwire/core/matrix.hpp"
#include "regwire/core/random.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

enum class ForestKind {
  random_forest,  ///< A bootstrap per tree, and each candidate's best threshold (Breiman 2001).
  extra_trees,    ///< All samples, and one random threshold per candidate (Geurts et al. 2006).
  /// Gradient boosting of depth-1 trees with random thresholds. Not part of the published GENIE3.
  boosted_stumps,
};

struct ForestOptions {
  ForestKind kind = ForestKind::random_forest;
  int trees = 1000;  ///< The importances' variance falls with this count; time is linear in it.
  /// Predictors evaluated at each split. If unset, the square root of the predictor count, or for
  /// `boosted_stumps` a tenth of it if that is larger.
  std::optional<int> candidates;

  /// Returns `candidates` or its default, limited to `predictor_count`.
  [[nodiscard]] int resolve_candidate_count(Index predictor_count) const;

  bool operator==(const ForestOptions&) const = default;
};

/// Forests of unpruned regression trees for many targets on the same predictors, which are ranked
/// only once.
class ForestRegressor {
 public:
  static constexpr int max_sample_count = 65535;

  /// @param predictors predictors x samples
  /// @throws InputError if a value is not finite, or the sample count is not in
  ///   [2, `max_sample_count`]
  /// @throws UsageError if a count in `options` is below 1, or its kind is `boosted_stumps`
  ForestRegressor(ConstMatrixRef predictors, const ForestOptions& options);

  /// Fits a forest to `target`. Thread-safe.
  /// @param target one finite value per sample
  /// @param excluded_predictor the index of a predictor that is never used, or -1
  /// @return for each predictor, the fraction of the target's variance that its splits remove,
  ///   averaged over the trees
  [[nodiscard]] Vector compute_importances(const Eigen::Ref<const Vector>& target,
                                           int excluded_predictor, Random random,
                                           const RunContext& run = {}) const;

 private:
  ForestOptions options_;
  Eigen::Matrix<std::uint32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> codes_;
  bool is_sparse_ = false;  ///< Whether over half of the values equal their predictor's minimum.
};

}  // namespace regwire
