#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

/// With fewer samples no model is fitted, and no edge is confident.
inline constexpr Index infer_min_samples = 8;

struct InferOptions {
  double fdr = 0.1;              ///< The expected false-discovery rate. Larger selects more edges.
  std::optional<int> max_edges;  ///< If set, this many of the best pairs are selected instead.
  /// If set, this many of each TF's best pairs are selected instead; `max_edges` limits their
  /// total.
  std::optional<int> targets_per_tf{};
};

/// One prior, as genes x TFs. Both matrices have the same sparsity pattern.
struct PriorSource {
  SparseMatrix confidences;  ///< Only their order is used.
  SparseMatrix signs;        ///< 1, -1, or a stored 0 where the sign is unknown.
  /// False for a network that was inferred from the same samples, which would confirm itself.
  bool is_independent = true;
};

/// Unless it is `supported`, no edge is confident.
enum class PriorVerdict : std::uint8_t {
  supported,
  unsupported,
  explained_by_runs,  ///< Only runs of neighbouring genes or isoforms are co-expressed.
  too_few_samples,
  not_independent,  ///< No prior `is_independent`; the probabilities are then meaningless.
};

/// The terms of the log-odds: one for each evidence source, then "prior", "baseline" and
/// "calibration". Each row sums to the edge's log-odds.
struct EdgeEvidence {
  Names names;     ///< One per column of `terms`.
  Matrix terms{};  ///< Edges x names.
};

struct InferredEdge {
  int gene = 0;
  int tf = 0;
  float log_odds = 0;
  /// The ranking key. It equals `log_odds` if those are nonnegative. Otherwise it is negative, and
  /// also depends on the prior's structure and the gene's variance.
  float score = 0;

  [[nodiscard]] float probability() const;
};

struct SourceSupport {
  double support = 0;   ///< The mean probability of the prior's edges.
  bool is_used = true;  ///< False if it was excluded in favour of another prior.
};

struct InferredNetwork {
  std::vector<InferredEdge> edges;           ///< The selected pairs, best first.
  std::vector<InferredEdge> removed;         ///< The prior edges that are not selected, best first.
  Index confident_count = 0;                 ///< Pairs that pass `fdr`, whether selected or not.
  std::optional<double> probability_cutoff;  ///< The smallest probability among those.
  EdgeEvidence evidence;                     ///< For the leading `edges` that are confident.

  /// Genes x TFs: the signed probabilities of the prior's edges and of the confident ones.
  SparseMatrix weighted_network;

  PriorVerdict verdict = PriorVerdict::supported;
  double prior_support = 0;        ///< The mean probability of the prior's edges.
  std::vector<double> tf_support;  ///< The same for each TF; NaN without prior edges.
  /// Per TF: of its prior targets being more alike than random genes; NaN if it cannot be tested.
  std::vector<double> tf_p_values;
  std::vector<double> tf_adjusted_p_values;  ///< By Benjamini and Hochberg's method.
  std::vector<SourceSupport> sources;        ///< One per prior.
  Index merged_gene_count = 0;  ///< Genes merged with a co-expressed gene of identical prior row.
  bool converged = true;

  using Histogram = std::array<double, 20>;  ///< Counts in equal bins of probability.
  Histogram probability_histogram{};         ///< Of all pairs.
  Histogram prior_probability_histogram{};
};

/// Estimates, for every gene-TF pair, the probability that it is an edge in these samples, with the
/// priors as noisy labels. docs/methods/infer.md specifies the model.
/// @param expression genes x samples, on a log scale
/// @param priors in the same gene order
/// @param tf_rows the row of each TF's own gene in `expression`, or -1
/// @throws UsageError if `max_edges` or `targets_per_tf` is less than 1
/// @throws InputError if shapes differ, a value is not finite or the priors have no edges
[[nodiscard]] InferredNetwork infer_network(ConstMatrixRef expression,
                                            const std::vector<PriorSource>& priors,
                                            const std::vector<int>& tf_rows,
                                            const InferOptions& options = {},
                                            const RunContext& run = {});

struct EdgeWeights {
  std::vector<float> weight;     ///< Standard deviations of the gene per one of the activity.
  std::vector<float> stability;  ///< The fraction of bootstraps with the sign and half the size.
};

/// Ridge regression of each gene on the activities of its TFs.
/// @param expression genes x samples
/// @param activities TFs x samples
/// @param joint_count so many leading `edges` are fitted jointly; each later edge is fitted alone,
///   to their residual
/// @throws InputError if the sample counts differ
[[nodiscard]] EdgeWeights fit_edge_weights(ConstMatrixRef expression, Matrix activities,
                                           const std::vector<InferredEdge>& edges,
                                           Index joint_count, const RunContext& run = {});

}  // namespace regwire
