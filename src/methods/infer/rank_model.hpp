#pragma once

#include "methods/infer/gene_clusters.hpp"

// A second, nonparametric estimate for the prior's edges. It uses only each edge's rank among the
// other pairs of its TF, so regulon sizes and gene degrees cannot raise it.
namespace regwire::inference {

/// The weights that make a TF's pairs outside the prior resemble random targets of that TF: a row's
/// expected degree, times a factor that matches the expression levels of the TF's targets.
struct NullWeights {
  std::vector<int> row_bins;  ///< Each row's bin of expression level.
  Matrix level_factors;       ///< Bins x TFs.
};

[[nodiscard]] NullWeights compute_null_weights(const GeneClusters& clusters);

/// Per edge: the weighted fraction of its TF's pairs outside the prior that have a larger
/// statistic. In (0, 1).
/// @param statistics clusters x TFs; rows of expected degree 0 are not read
[[nodiscard]] Vector compute_edge_p_values(const GeneClusters& clusters, const Matrix& statistics,
                                           const RunContext& run);

/// The standard normal quantile whose upper tail is `p_value`.
[[nodiscard]] float to_normal_score(float p_value);

/// The density of the p-value of a detectable edge. It vanishes at 1, which makes the proportion of
/// a mixture with the uniform distribution identifiable.
[[nodiscard]] Eigen::ArrayXf compute_signal_densities(const Vector& p_values);

inline constexpr double min_signal_proportion = 1e-3;

/// The maximum-likelihood proportion of detectable edges, or `min_signal_proportion`.
/// @param densities from `compute_signal_densities`
[[nodiscard]] double fit_signal_proportion(const Eigen::ArrayXf& densities);

/// The log-likelihood ratio of the mixture with `proportion` against uniform p-values.
[[nodiscard]] double compute_mixture_gain(const Eigen::ArrayXf& densities, double proportion);

/// Per edge: the posterior log-odds of being real, in a mixture with one proportion for each TF.
/// @param proportion of all edges; each TF's is shrunk towards it
/// @param shifts per edge, added to the log-odds of its TF's proportion
[[nodiscard]] Vector compute_rank_log_odds(const Labels& labels, const Eigen::ArrayXf& densities,
                                           double proportion, const Vector& shifts);

}  // namespace regwire::inference
