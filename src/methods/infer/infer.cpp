#include "regwire/methods/infer.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "methods/infer/calibration.hpp"
#include "methods/infer/log_odds.hpp"
#include "methods/infer/rank_model.hpp"
#include "methods/infer/ranking.hpp"
#include "methods/infer/selection.hpp"
#include "numeric/statistics.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using inference::Labels;
using inference::Problem;
using inference::TrainedModel;

constexpr double not_available = std::numeric_limits<double>::quiet_NaN();

void validate_inputs(ConstMatrixRef expression, const std::vector<PriorSource>& priors,
                     const std::vector<int>& tf_rows) {
  Index edge_count = 0;
  for (std::size_t source = 0; source < priors.size(); ++source) {
    for (const SparseMatrix* matrix : {&priors[source].confidences, &priors[source].signs}) {
      if (matrix->rows() == expression.rows() && matrix->cols() == std::ssize(tf_rows)) continue;
      throw InputError(fmt::format("priors[{}] is {} x {}; expected {} genes x {} TFs", source,
                                   matrix->rows(), matrix->cols(), expression.rows(),
                                   tf_rows.size()));
    }
    edge_count += priors[source].confidences.nonZeros();
  }
  if (edge_count == 0) throw InputError("the priors have no edges; at least one is required");
  for (std::size_t tf = 0; tf < tf_rows.size(); ++tf) {
    if (tf_rows[tf] < expression.rows()) continue;
    throw InputError(fmt::format("tf_rows[{}] = {} is out of range; the expression has {} rows", tf,
                                 tf_rows[tf], expression.rows()));
  }
  if (expression.cols() == 0 || !expression.allFinite()) {
    throw InputError("the expression matrix must have at least one sample, and only finite values");
  }
}

void validate_infer_options(const InferOptions& options) {
  for (const auto& [name, count] : {std::pair("max_edges", options.max_edges),
                                    std::pair("targets_per_tf", options.targets_per_tf)}) {
    if (count && *count < 1)
      throw UsageError(fmt::format("`{}` ({}) must be at least 1", name, *count));
  }
}

/// Rows x columns of a `Problem`.
struct PairScores {
  Matrix log_odds;
  Matrix scores;
  std::vector<double> tf_p_values;  ///< Per column.
  PriorVerdict verdict = PriorVerdict::supported;
  bool is_learned = false;  ///< Whether the model was used, and not only the fallback.
};

/// Multiplies every probability by `factor`.
void discount_probabilities(Matrix& log_odds, double factor) {
  constexpr double min_factor = 1e-2;
  constexpr float max_exponent = 50;
  if (factor >= 1) return;
  const auto bounded = static_cast<float>(std::max(factor, min_factor));
  log_odds = std::log(bounded) - (1 - bounded + (-log_odds.array()).min(max_exponent).exp()).log();
}

PairScores score_with_model(const Problem& problem, const TrainedModel& trained,
                            inference::CalibratedScores calibrated, const RunContext& run) {
  auto& [log_odds, regulon_test] = calibrated;
  if (trained.clusters->merged_gene_count > 0) {
    log_odds = Matrix(log_odds(trained.clusters->gene_clusters, Eigen::indexing::all));
  }
  PairScores pairs{.scores = inference::compute_model_ranking(problem, trained, log_odds, run),
                   .tf_p_values = std::move(regulon_test.p_values),
                   .is_learned = true};
  if (regulon_test.run_discount < inference::hyperparameters.runs.min_discount) {
    pairs.verdict = PriorVerdict::explained_by_runs;
  }
  discount_probabilities(log_odds, problem.has_independent_prior ? regulon_test.run_discount : 0);
  pairs.log_odds = std::move(log_odds);
  return pairs;
}

/// @param trained empty if there are too few samples
PairScores score_without_model(const Problem& problem, const TrainedModel& trained,
                               Index sample_count, const RunContext& run) {
  // The estimate of a significant test is void if the rank model has overruled it.
  const bool has_estimate = trained.estimator && !trained.estimator->test.is_significant;
  const double fraction = has_estimate ? trained.estimator->test.detectable_fraction : 0;
  PairScores pairs{.tf_p_values = std::vector(problem.tfs.size(), not_available),
                   .verdict = PriorVerdict::too_few_samples};
  if (trained.estimator) {
    pairs.tf_p_values =
        test_regulons(*trained.clusters, std::max(fraction, inference::min_signal_proportion), run)
            .p_values;
    pairs.verdict = PriorVerdict::unsupported;
  }
  pairs.log_odds = inference::compute_prior_log_odds(problem.labels, fraction);
  pairs.scores = inference::compute_fallback_ranking(problem, sample_count, run);
  return pairs;
}

/// A TF's mRNA correlates with its targets with or without autoregulation, so a self-edge outside
/// the prior ranks last, with a probability near 0.
void exclude_autoregulation(const Problem& problem, PairScores& pairs) {
  constexpr float excluded_log_odds = -100;
  for (int tf = 0; tf < pairs.scores.cols(); ++tf) {
    const int row = problem.tf_rows[tf];
    if (row < 0 || problem.labels.find_edge(row, tf) >= 0) continue;
    pairs.log_odds(row, tf) = pairs.scores(row, tf) = excluded_log_odds;
  }
}

PairScores score_pairs(const Problem& problem, const TrainedModel& trained, Index sample_count,
                       const RunContext& run) {
  std::optional<inference::CalibratedScores> calibrated;
  if (trained.estimator && trained.estimator->test.is_significant) {
    calibrated = calibrate_log_odds(*trained.estimator, *trained.clusters, run);
  }
  PairScores pairs = calibrated ? score_with_model(problem, trained, std::move(*calibrated), run)
                                : score_without_model(problem, trained, sample_count, run);
  if (!problem.has_independent_prior) {
    pairs.verdict = PriorVerdict::not_independent;
    std::ranges::fill(pairs.tf_p_values, not_available);
  }
  inference::merge_scores(pairs.log_odds, pairs.scores, run);
  exclude_autoregulation(problem, pairs);
  return pairs;
}

std::vector<InferredEdge> list_prior_edges(const Labels& labels, const PairScores& pairs) {
  std::vector<InferredEdge> edges;
  edges.reserve(labels.edge_count());
  for (int row = 0; row < labels.row_count(); ++row) {
    for (const int tf : labels.get_tfs(row)) {
      edges.push_back({row, tf, pairs.log_odds(row, tf), pairs.scores(row, tf)});
    }
  }
  return edges;
}

/// Sets the support of the whole prior, of each source and of each TF.
void compute_support(const Problem& problem, const std::vector<InferredEdge>& prior_edges,
                     InferredNetwork& network) {
  const Labels& labels = problem.labels;
  const std::vector<int> sizes = labels.count_targets();
  network.tf_support.resize(labels.tf_count());
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    const bool is_defined = sizes[tf] > 0 && problem.has_independent_prior;
    network.tf_support[problem.tfs[tf]] = is_defined ? 0 : not_available;
  }
  if (!problem.has_independent_prior) network.prior_support = not_available;
  for (std::size_t source = 0; source < problem.priors.size(); ++source) {
    if (!problem.priors[source]->is_independent) network.sources[source].support = not_available;
  }
  for (Index index = 0; index < labels.edge_count(); ++index) {
    const InferredEdge& edge = prior_edges[index];
    const double probability = edge.probability();
    network.prior_support += probability / labels.edge_count();
    network.tf_support[problem.tfs[edge.tf]] += probability / sizes[edge.tf];
    ++network.prior_probability_histogram[inference::get_probability_bin(edge.probability())];
    for (Index source = 0; source < labels.ranks.cols(); ++source) {
      if (labels.ranks(index, source) == 0) continue;
      network.sources[source].support +=
          probability / problem.priors[source]->confidences.nonZeros();
    }
  }
}

/// The signed probabilities of the prior's edges and the confident ones. An edge without a prior
/// sign gets that of the gene's dot product with the signed sum of the TF's other targets.
SparseMatrix build_weighted_network(const Problem& problem, std::vector<InferredEdge> edges,
                                    std::span<const InferredEdge> confident, bool learns_signs) {
  constexpr float sign_tolerance = 1e-4F;
  const Labels& labels = problem.labels;
  const Matrix& profiles = problem.embedding.profiles.leading;
  for (const InferredEdge& edge : confident) {
    if (labels.find_edge(edge.gene, edge.tf) < 0) edges.push_back(edge);
  }
  Vector signs = Vector::Zero(std::ssize(edges));
  signs.head(labels.edge_count()) = labels.signs;
  // A TF without prior edges is oriented by its own mRNA.
  const std::vector<int> sizes = labels.count_targets();
  for (Index index = labels.edge_count(); index < signs.size(); ++index) {
    const int own_row = problem.tf_rows[edges[index].tf];
    if (sizes[edges[index].tf] > 0 || own_row < 0) continue;
    signs[index] = profiles.row(edges[index].gene).dot(profiles.row(own_row)) < 0 ? -1 : 1;
  }
  Vector sign_sums = Vector::Zero(labels.tf_count());
  for (Index index = 0; index < signs.size(); ++index) {
    sign_sums[edges[index].tf] += signs[index] * edges[index].probability();
  }
  Vector weights(signs.size());
  Matrix sums = Matrix::Zero(labels.tf_count(), profiles.cols());
  for (Index index = 0; index < signs.size(); ++index) {
    const InferredEdge& edge = edges[index];
    const float majority_sign = sign_sums[edge.tf] < 0 ? -1 : 1;
    weights[index] = edge.probability() * (signs[index] != 0 ? signs[index] : majority_sign);
    sums.row(edge.tf) += weights[index] * profiles.row(edge.gene);
  }
  std::vector<Triplet> entries;
  entries.reserve(edges.size());
  for (Index index = 0; index < signs.size(); ++index) {
    const InferredEdge& edge = edges[index];
    const float leave_one_out_dot = profiles.row(edge.gene).dot(sums.row(edge.tf)) - weights[index];
    const bool is_flipped =
        learns_signs && signs[index] == 0 && leave_one_out_dot * weights[index] < -sign_tolerance;
    entries.emplace_back(problem.embedding.genes[edge.gene], problem.tfs[edge.tf],
                         is_flipped ? -weights[index] : weights[index]);
  }
  SparseMatrix network(labels.row_count(), labels.tf_count());
  network.setFromTriplets(entries.begin(), entries.end());
  return network;
}

std::vector<InferredEdge> list_removed_edges(const Labels& labels,
                                             const std::vector<InferredEdge>& prior_edges,
                                             const std::vector<InferredEdge>& selected) {
  std::vector<bool> is_selected(prior_edges.size());
  for (const InferredEdge& edge : selected) {
    if (const int index = labels.find_edge(edge.gene, edge.tf); index >= 0)
      is_selected[index] = true;
  }
  std::vector<InferredEdge> removed;
  for (std::size_t index = 0; index < is_selected.size(); ++index) {
    if (!is_selected[index]) removed.push_back(prior_edges[index]);
  }
  inference::sort_edges(removed);
  return removed;
}

/// The evidence of the leading `edges` that reach `min_score`.
EdgeEvidence decompose_confident_edges(const TrainedModel& trained,
                                       const std::vector<InferredEdge>& edges, float min_score,
                                       Index max_count, const RunContext& run) {
  std::vector<InferredEdge> pairs;
  for (InferredEdge pair : edges) {
    if (pair.score < min_score || std::ssize(pairs) == max_count) break;
    pair.gene = trained.clusters->gene_clusters[pair.gene];
    pairs.push_back(pair);
  }
  return inference::decompose_log_odds(*trained.estimator, pairs, run);
}

}  // namespace

float InferredEdge::probability() const { return inference::to_probability(log_odds); }

InferredNetwork infer_network(ConstMatrixRef expression, const std::vector<PriorSource>& priors,
                              const std::vector<int>& tf_rows, const InferOptions& options,
                              const RunContext& run) {
  validate_inputs(expression, priors, tf_rows);
  validate_infer_options(options);
  const Problem problem = inference::make_problem(expression, priors, tf_rows, run);
  InferredNetwork network{.sources = std::vector<SourceSupport>(priors.size())};
  TrainedModel trained;
  if (expression.cols() >= infer_min_samples) {
    trained = inference::train_model(problem, run);
    network.merged_gene_count = trained.clusters->merged_gene_count;
    network.converged = trained.estimator->model.converged;
    for (std::size_t source = 0; source < priors.size(); ++source) {
      network.sources[source].is_used = trained.is_prior_used[source];
    }
  }
  const PairScores pairs = score_pairs(problem, trained, expression.cols(), run);
  network.verdict = pairs.verdict;
  network.probability_histogram = inference::count_probabilities(pairs.log_odds);
  for (const int column : problem.tf_columns)
    network.tf_p_values.push_back(pairs.tf_p_values[column]);
  network.tf_adjusted_p_values = adjust_p_values(network.tf_p_values);

  auto [confident, selected] = inference::select_edges(pairs.scores, pairs.log_odds, options, run);
  const std::vector<InferredEdge> prior_edges = list_prior_edges(problem.labels, pairs);
  compute_support(problem, prior_edges, network);
  network.weighted_network =
      build_weighted_network(problem, prior_edges, confident, pairs.is_learned);
  network.confident_count = std::ssize(confident);
  if (confident.empty()) {
    network.evidence.names = inference::list_evidence_terms();
    network.evidence.terms.resize(0, std::ssize(network.evidence.names));
  } else {
    network.probability_cutoff = confident.back().probability();
    network.evidence = decompose_confident_edges(trained, selected, confident.back().score,
                                                 network.confident_count, run);
  }
  network.removed = list_removed_edges(problem.labels, prior_edges, selected);
  network.edges = std::move(selected);
  for (auto* edges : {&network.edges, &network.removed}) {
    for (InferredEdge& edge : *edges) {
      edge.gene = problem.embedding.genes[edge.gene];
      edge.tf = problem.tfs[edge.tf];
    }
  }
  return network;
}

}  // namespace regwire
