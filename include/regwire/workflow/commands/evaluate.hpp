#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/evaluation/options.hpp"
#include "regwire/io/expression.hpp"
#include "regwire/io/network.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// The options of `regwire evaluate`; docs/methods/evaluate.md defines the scores.
struct EvaluateRequest {
  TableInput edges;               ///< Any tool's network, or the path of a run directory.
  std::optional<RankBy> rank_by;  ///< If unset, detected from `edges`.
  std::optional<int> max_edges;
  TableInput prior;  ///< Scored as a baseline.

  TableInput gold;
  GoldGenes universe = GoldGenes::targets;
  bool prior_tfs = false;  ///< Restrict the universe to the TFs of `prior`.
  TableInput tfs;          ///< Replaces the TFs of the universe.
  TableInput genes;        ///< Replaces the genes of the universe, and the enrichment background.
  TableInput withheld;     ///< Known edges that `gold` lacks.

  TableInput ppi;       ///< Pairs of interacting genes.
  TableInput go;        ///< Pairs of a gene and a term.
  TableInput go_pairs;  ///< Pairs of functionally similar genes.

  std::string tf;        ///< The TF whose targets are tested against `reference` or `gold`.
  TableInput reference;  ///< A list of genes.
  std::vector<double> top_k;

  ExpressionInput activities;
  TableInput perturbations;  ///< The columns `sample`, `tf` and optionally `direction`.

  NetworkReadOptions edges_format;
  NetworkReadOptions gold_format;
  NetworkReadOptions prior_format;

  int targets_per_tf = 100;  ///< The number of each TF's best targets that the lifts score.

  ExpressionInput measured_changes;   ///< Genes x the samples of `perturbations`.
  ExpressionInput predicted_changes;  ///< Genes x forecasts.
  TableInput forecasts;               ///< The table of that name of a `perturb` run.
};

/// `regwire evaluate`: the scores are in `Result::record`, and the curves in `Result::tables`.
/// @throws UsageError, InputError
[[nodiscard]] Result evaluate(EvaluateRequest request, const RunContext& run = {});

}  // namespace regwire
