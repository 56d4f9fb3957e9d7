#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/methods/netrex_consensus.hpp"
#include "regwire/methods/scaling.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

enum class NetrexPreset { standard, original };

enum class TuningScore { aupr, f };

/// The options of the grid search.
struct NetrexTuning {
  TableInput gold;  ///< A gold standard. If set, a grid of settings is searched.
  NetworkReadOptions gold_format;
  double held_out = 0.5;  ///< The fraction of the gold standard's targets excluded from the search.
  TuningScore score = TuningScore::aupr;
  Names search;            ///< The grid's axes, each as "name=value,value".
  bool fine_grid = false;  ///< Without `gold`: merge a fine grid around the request's settings.
};

/// Unset fields are resolved from the preset and the prior's density.
struct NetrexRequest {
  InputOptions input;
  NetrexPreset preset = NetrexPreset::standard;
  std::vector<double> keep;   ///< Fractions of the prior's edges to retain.
  std::vector<double> total;  ///< Edges per fit over the prior's; each is fitted with each `keep`.
  std::optional<double> edge_price;  ///< Selects the price form instead of `keep` and `total`.
  std::optional<double> change_price;
  Penalty penalty = Penalty::l0;
  std::optional<int> bootstraps;
  std::optional<int> ranking_resamples;
  std::optional<int> max_edges;
  std::optional<NetrexSolver> solver;    ///< Replaces `model.solver`.
  std::optional<double> strength_ridge;  ///< Replaces `model.strength_ridge`.
  std::optional<double> activity_ridge;  ///< Replaces `model.activity_ridge`.
  std::optional<Scaling> scaling;
  TableInput gene_graph;           ///< Gene similarities, instead of correlations.
  double graph_threshold = 0.995;  ///< Genes with a higher correlation are adjacent in the graph.
  NetrexOptions model;
  NetrexTuning tuning;
};

/// The options of a request, resolved against the data, before any tuning.
struct NetrexSettings {
  Scaling scaling = Scaling::genes;
  int bootstrap_count = 0;
  NetrexOptions model;
  std::vector<double> keep;          ///< Empty in the price form.
  std::vector<double> total;         ///< Empty in the price form.
  std::optional<EdgePrices> prices;  ///< Unset in the budget form.
};

/// One setting, in the units of the options. The fields of the unused sparsity form are NaN.
struct NetrexGridPoint {
  double keep = NAN;
  double total = NAN;
  double edge_price = NAN;
  double change_price = NAN;
  double graph_weight = 0;
  double strength_ridge = 0;
  double activity_ridge = 0;
};

using NetrexGrid = std::vector<NetrexGridPoint>;

/// The sets of settings among which tuning selects.
enum class TuningCandidate { best_point, fine_grid, untuned };

/// Scores on the targets that the search did not use.
struct HeldOutScores {
  Names genes;
  Index edge_count = 0;
  Index pair_count = 0;
  double prevalence = 0;
  double tuned = 0;
  double untuned = 0;
  double prior = 0;
};

struct NetrexTuningResult {
  NetrexGrid grid;
  std::vector<double> grid_scores;
  NetrexGridPoint best_point;
  TuningCandidate selected = TuningCandidate::untuned;
  double score = 0;      ///< Of `selected`, on the targets of the search.
  Index edge_count = 0;  ///< The gold standard's edges to those targets.
  HeldOutScores held_out;
};

/// A ranking of edges. Gene and TF indices refer to the dataset.
struct NetrexRanking {
  NetrexConsensus consensus;
  NetrexSettings settings;
  NetrexGrid grid;  ///< The points whose fits were merged.
  std::optional<NetrexTuningResult> tuning;
  std::optional<Reduction> reduction;
  Index gene_graph_pair_count = 0;
  Diagnostics diagnostics;
};

/// A ranking with the model that is refitted on its edges.
struct NetrexResult {
  NetrexRanking ranking;
  std::vector<float> weights;  ///< The strength of each edge of `ranking.consensus`.
  Matrix activities;           ///< TFs x samples, on the scale of `weights`.
  /// TFs x the columns of `reduce_expression`, as the solver returned them.
  Matrix fitted_activities;
  /// The prior's edges that no fit retained, with the absolute correlation of gene and activity.
  std::vector<Triplet> removed_edges;
  std::vector<float> variance_explained;  ///< For each TF; NaN if it has no edge.
};

/// Ranks edges on a preprocessed dataset. `request.input` is not read.
/// @throws UsageError if options conflict
/// @throws InputError if there are fewer than 3 samples
[[nodiscard]] NetrexRanking rank_netrex_edges(const Dataset& data,
                                              const NetrexRequest& request = {},
                                              const RunContext& run = {});

/// As `rank_netrex_edges`, followed by a fit of strengths and activities.
[[nodiscard]] NetrexResult compute_netrex(const Dataset& data, const NetrexRequest& request = {},
                                          const RunContext& run = {});

/// `regwire netrex`.
[[nodiscard]] Result netrex(NetrexRequest request, const RunContext& run = {});

}  // namespace regwire
