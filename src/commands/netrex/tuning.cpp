#include "commands/netrex/tuning.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "commands/netrex/grid.hpp"
#include "core/tasks.hpp"
#include "evaluation/gold_standard.hpp"
#include "evaluation/ranking.hpp"
#include "io/name_matching.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

/// With fewer gold-standard edges on either side of the split, a warning is issued.
constexpr Index min_split_edge_count = 50;

struct GoldSplit {
  GoldStandard training;
  GoldStandard held_out;
};

/// Splits by target gene, so that no pair, true or false, is evaluated on both sides.
GoldSplit split_gold(const Dataset& data, const NetrexTuning& tuning, Diagnostics& diagnostics,
                     const RunContext& run) {
  ReadLog log;
  Network gold = read_network(tuning.gold, tuning.gold_format, data.genes, log, run);
  diagnostics.log_input("gold", tuning.gold.path, log);
  const UniverseIndexMap fitted(gold, Universe(data.tfs, data.genes));
  std::erase_if(gold.edges, [&](const Edge& edge) { return !fitted.find_pair(edge); });
  const Universe universe(gold, GoldGenes::targets);
  Names genes = universe.genes;
  if (genes.size() < 2) {
    throw InputError(
        fmt::format("{}: tuning requires edges from the prior's TFs (like {}) to at least two "
                    "measured genes (like {}); its TFs are like {} and its targets like {}",
                    tuning.gold.path, format_examples(data.tfs), format_examples(data.genes),
                    format_examples(gold.sources), format_examples(gold.targets)));
  }
  Random(run.seed(), "held-out genes").shuffle(genes);
  const auto held_out_end =
      genes.begin() +
      std::clamp<Index>(std::lround(tuning.held_out * std::ssize(genes)), 1, std::ssize(genes) - 1);
  GoldSplit split{{{universe.tfs, {held_out_end, genes.end()}}, gold},
                  {{universe.tfs, {genes.begin(), held_out_end}}, gold}};
  const Index edge_count =
      std::min(split.training.edges.nonZeros(), split.held_out.edges.nonZeros());
  if (edge_count < min_split_edge_count) {
    diagnostics.warnings.push_back(fmt::format(
        "One side of the split of `gold` has only {} edges, so noise dominates the tuning.",
        edge_count));
  }
  return split;
}

Ranking to_ranking(const Dataset& data, const NetrexConsensus& consensus) {
  Ranking ranking{{data.tfs, data.genes}, RankBy::rows};
  for (const ConsensusEdge& edge : consensus.edges) ranking.edges.push_back({edge.tf, edge.gene});
  return ranking;
}

Ranking make_prior_ranking(const Dataset& data) {
  Ranking prior{{data.tfs, data.genes}, RankBy::none};
  for (int gene = 0; gene < data.pattern.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(data.pattern, gene); edge; ++edge) {
      prior.edges.push_back({edge.index(), gene});
    }
  }
  return prior;
}

class Tuner {
 public:
  Tuner(const Dataset& data, const NetrexRequest& request, const NetrexProblem& problem,
        const RunContext& run)
      : data_(data), request_(request), problem_(problem), run_(run) {}

  [[nodiscard]] NetrexConsensus fit_grid(const NetrexGrid& grid) const {
    std::vector<NetrexSetting> settings;
    for (const NetrexGridPoint& point : grid) {
      settings.push_back(to_setting(point, problem_.settings, data_.pattern.nonZeros()));
    }
    NetrexConsensus consensus =
        compute_netrex_consensus(problem_.expression, data_.pattern, settings,
                                 problem_.settings.bootstrap_count, run_, problem_.gene_graph);
    if (request_.max_edges && std::ssize(consensus.edges) > *request_.max_edges) {
      consensus.edges.resize(*request_.max_edges);
    }
    return consensus;
  }

  /// Sets `grid`, `consensus` and `tuning` of `ranking`.
  void search_grid(const NetrexGrid& untuned, NetrexRanking& ranking) const {
    const GoldSplit split = split_gold(data_, request_.tuning, ranking.diagnostics, run_);
    NetrexTuningResult tuning{.grid = make_coarse_grid(request_, untuned)};
    tuning.grid_scores = score_points(tuning.grid, split.training);
    tuning.best_point =
        tuning.grid[std::ranges::max_element(tuning.grid_scores) - tuning.grid_scores.begin()];

    // A consensus of several settings often scores higher than the best single one.
    std::vector<ScoredGrid> candidates{
        {TuningCandidate::best_point, {tuning.best_point}},
        {TuningCandidate::fine_grid, make_fine_grid({tuning.best_point})},
        {TuningCandidate::untuned, untuned}};
    for (ScoredGrid& candidate : candidates) {
      candidate.consensus = fit_grid(candidate.grid);
      candidate.score = compute_score(split.training, to_ranking(data_, candidate.consensus));
    }
    ScoredGrid& best = *std::ranges::max_element(candidates, {}, &ScoredGrid::score);
    tuning.selected = best.kind;
    tuning.score = best.score;
    tuning.edge_count = split.training.edges.nonZeros();
    tuning.held_out = score_held_out(split.held_out, best.consensus, candidates.back().consensus);
    ranking.tuning = std::move(tuning);
    ranking.grid = std::move(best.grid);
    ranking.consensus = std::move(best.consensus);
  }

 private:
  struct ScoredGrid {
    TuningCandidate kind;
    NetrexGrid grid;
    NetrexConsensus consensus{};
    double score = 0;
  };

  [[nodiscard]] double compute_score(const GoldStandard& gold, const Ranking& ranking) const {
    const RankingScores scores = score_ranking(gold, ranking);
    return request_.tuning.score == TuningScore::aupr ? scores.aupr : scores.f;
  }

  [[nodiscard]] std::vector<double> score_points(const NetrexGrid& grid,
                                                 const GoldStandard& gold) const {
    const auto task_results =
        compute_tasks<double>(run_, "Searching the grid", std::ssize(grid), [&](Index index) {
          return std::vector{compute_score(gold, to_ranking(data_, fit_grid({grid[index]})))};
        });
    std::vector<double> scores;
    for (const std::vector<double>& values : task_results) scores.push_back(values.front());
    return scores;
  }

  [[nodiscard]] HeldOutScores score_held_out(const GoldStandard& gold, const NetrexConsensus& tuned,
                                             const NetrexConsensus& untuned) const {
    return {.genes = gold.universe.genes,
            .edge_count = gold.edges.nonZeros(),
            .pair_count = gold.universe.count_pairs(),
            .prevalence = score_ranking(gold, {}).prevalence,
            .tuned = compute_score(gold, to_ranking(data_, tuned)),
            .untuned = compute_score(gold, to_ranking(data_, untuned)),
            .prior = compute_score(gold, make_prior_ranking(data_))};
  }

  const Dataset& data_;
  const NetrexRequest& request_;
  const NetrexProblem& problem_;
  const RunContext& run_;
};

}  // namespace

void validate_netrex_request(const NetrexRequest& request) {
  validate_sparsity_options(request);
  const NetrexTuning& tuning = request.tuning;
  if (!tuning.gold.is_set() && !tuning.search.empty()) throw UsageError("`search` requires `gold`");
  if (tuning.gold.is_set() && tuning.fine_grid) {
    throw UsageError("`fine_grid` cannot be combined with `gold`, which already tries a fine grid");
  }
  validate_search(request);
}

NetrexRanking tune_and_rank(const Dataset& data, const NetrexRequest& request,
                            const NetrexProblem& problem, Diagnostics diagnostics,
                            const RunContext& run) {
  NetrexRanking ranking{.settings = problem.settings,
                        .reduction = problem.unscaled.reduction,
                        .gene_graph_pair_count = problem.gene_graph.nonZeros() / 2,
                        .diagnostics = std::move(diagnostics)};
  const NetrexGrid untuned = make_untuned_grid(problem.settings);
  const Tuner tuner(data, request, problem, run);
  if (request.tuning.gold.is_set()) {
    tuner.search_grid(untuned, ranking);
  } else {
    ranking.grid = request.tuning.fine_grid ? make_fine_grid(untuned) : untuned;
    ranking.consensus = tuner.fit_grid(ranking.grid);
  }
  if (request.max_edges > std::ssize(ranking.consensus.edges)) {
    ranking.diagnostics.notes.push_back(fmt::format(
        "The fits contain only {} edges, fewer than `max_edges` ({}); a larger `total` gives more.",
        ranking.consensus.edges.size(), *request.max_edges));
  }
  return ranking;
}

}  // namespace regwire
