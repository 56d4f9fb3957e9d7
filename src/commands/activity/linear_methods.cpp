#include <algorithm>

#include <fmt/format.h>

#include "commands/activity/fitted_network.hpp"
#include "commands/activity/registry.hpp"
#include "commands/activity/sample_tests.hpp"
#include "commands/common/activity_inputs.hpp"
#include "commands/common/default_activities.hpp"
#include "commands/common/name_list.hpp"
#include "commands/common/sample_blocks.hpp"
#include "core/indices.hpp"
#include "methods/activity/aucell_model.hpp"
#include "methods/activity/fit_statistics.hpp"
#include "methods/activity/p_values.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/methods/activity_resampling.hpp"
#include "regwire/methods/linear_models.hpp"

// The methods that score each sample on the prior's network, without fitting the expression.
namespace regwire {
namespace {

/// The activities of the samples `expression` on `network`.
using ScoreFunction = std::function<MatrixD(const Matrix& expression, const SparseMatrix& network)>;

ActivityScores score_linear_model(const Dataset& data, const LinearModel& model,
                                  const RunContext& run) {
  const Index tf_count = std::ssize(data.tfs);
  ActivityScores scores{.tfs = make_index_range(tf_count),
                        .values = {},
                        .map = model.make_map(),
                        .degrees_of_freedom = model.degrees_of_freedom()};
  // The sample scales travel as one more row.
  const auto score_sums = [&](const SampleSums& sums) {
    LinearScores block = model.score_sums(sums);
    block.t_values.conservativeResize(tf_count + 1, Eigen::NoChange);
    block.t_values.row(tf_count) = block.sample_scales.transpose();
    return std::move(block.t_values);
  };
  scores.values = score_sample_sums(data, scores.map, tf_count + 1, score_sums, run);
  scores.sample_scales = scores.values.row(tf_count).transpose();
  scores.values.conservativeResize(tf_count, Eigen::NoChange);
  return scores;
}

/// Sets the p-values of `fit` and adjusts them, if `options` ask for them.
void add_p_values(ActivityResult& fit, const ActivityOptions& options,
                  const std::function<Matrix()>& compute_p_values, const RunContext& run) {
  if (options.p_values == PValueMode::no) return;
  ActivityScores& scores = fit.scores;
  if (options.p_values == PValueMode::automatic &&
      scores.values.cols() > max_automatic_test_samples) {
    fit.diagnostics.notes.push_back(fmt::format(
        "no p-values are computed for more than {} samples; set `p_values` yes for them",
        max_automatic_test_samples));
    return;
  }
  scores.p_values = compute_p_values();
  scores.adjusted_p_values = adjust_column_p_values(scores.p_values, run);
}

/// The activating edges of `prior`. SCENIC scores no others, since a low rank in a cell is rarely
/// distinguishable from a dropout.
SparseMatrix select_activating_edges(const Dataset& data, SparseMatrix prior,
                                     Diagnostics& diagnostics) {
  for (int gene = 0; gene < prior.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(prior, gene); edge; ++edge) {
      if (edge.value() >= 0) continue;
      diagnostics.dropped.push_back(
          {"edge", data.tfs[edge.col()], data.genes[gene], "is repressing, which aucell omits"});
    }
  }
  if (diagnostics.dropped.empty()) return prior;
  diagnostics.notes.push_back(
      fmt::format("aucell omits {} repressing edges; a TF with no other edge scores 0",
                  diagnostics.dropped.size()));
  prior.prune([](Index, Index, float weight) { return weight >= 0; });
  return prior;
}

void warn_of_expression_levels(const Dataset& data, Diagnostics& diagnostics) {
  if (data.samples.size() > 1 || data.data_type == DataType::fold_change) return;
  diagnostics.warnings.emplace_back(
      "The input is one sample of expression levels, so the activities show which regulons are "
      "highly expressed, not which changed. For a change, give fold changes or several samples.");
}

/// With one or two samples nothing is regressed, and the strengths are the prior's weights.
FittedNetwork fit_target_strengths(const SparseMatrix& prior, const TrainingSamples& training,
                                   const ActivityScores& scores, const RunContext& run) {
  std::vector<int> genes = find_targets(prior);
  Strengths strengths = extract_subnetwork(prior, genes, scores.tfs).cast<double>();
  const bool is_regressed = training.indices().size() > 2;
  const MatrixD expression = select_relative_expression(
      training.expression(), genes, is_regressed ? Baseline::mean : Baseline::zero);
  MatrixD activities = scores.values(Eigen::indexing::all, training.indices()).cast<double>();
  if (is_regressed) {
    activities.colwise() -= activities.rowwise().mean().eval();
    regress_targets(strengths, expression, activities, run);
  }
  return make_fitted_network(std::move(genes), strengths, expression, activities);
}

void warn_of_identical_tfs(const Dataset& data, ActivityResult& fit) {
  Names identical_tfs;
  for (int tf = 0; tf < std::ssize(data.tfs); ++tf) {
    if (fit.identifiability.get_diagnosis(tf).violation == IdentifiabilityViolation::identical) {
      identical_tfs.push_back(data.tfs[tf]);
    }
  }
  if (identical_tfs.empty()) return;
  fit.diagnostics.warnings.push_back(fmt::format(
      "{} TFs have targets identical to another TF's, so their activities are confounded: {}. See "
      "the column confounded_with of the regulators table.",
      identical_tfs.size(), format_name_list(identical_tfs)));
}

/// Adds the edge strengths, the identifiability and, if requested, the stability to `scores`.
ActivityResult complete_result(const Dataset& data, const TrainingSamples& training,
                               const SparseMatrix& prior, ActivityScores scores,
                               const ScoreFunction& score_network, const ActivityOptions& options,
                               const RunContext& run) {
  scores.min_tested_targets = options.min_tested_targets;
  FittedNetwork network = fit_target_strengths(prior, training, scores, run);
  if (options.stability > 0) {
    const auto refit = [&](const SparseMatrix& rewired) {
      return score_network(training.expression(), rewired);
    };
    network.stability = compute_activity_stability(prior, refit(prior), refit, options.stability,
                                                   options.rewire, run);
  }
  ActivityResult fit{std::move(scores), std::move(network), Identifiability(data.pattern, run)};
  warn_of_identical_tfs(data, fit);
  warn_of_expression_levels(data, fit.diagnostics);
  return fit;
}

ActivityResult run_linear_model(const Dataset& data, bool is_multivariate,
                                const ActivityOptions& options, const RunContext& run) {
  const SparseMatrix prior = get_prior_weights(data);
  const Vector flips =
      find_role_flips(data, prior.cast<double>(), make_index_range(prior.cols())).cast<float>();
  const SparseMatrix oriented = prior * flips.asDiagonal();
  const auto score_network = [&](const Matrix& expression, const SparseMatrix& network) -> MatrixD {
    const LinearModel rewired_model(network.cast<double>(), is_multivariate);
    return rewired_model.score_samples(expression).t_values.cast<double>();
  };
  const LinearModel model(oriented.cast<double>(), is_multivariate);
  ActivityResult fit =
      complete_result(data, TrainingSamples(data), oriented, score_linear_model(data, model, run),
                      score_network, options, run);
  fit.scores.prior_weights = prior;
  add_p_values(
      fit, options,
      [&] { return compute_t_p_values(fit.scores.values, model.degrees_of_freedom(), run); }, run);
  return fit;
}

}  // namespace

ActivityResult run_adaptive(const Dataset& data, const ActivityOptions& options,
                            const RunContext& run) {
  AdaptiveOptions adaptive{.reweighting_rounds = options.reweighting};
  adaptive.ridge = options.ridge.value_or(adaptive.ridge);
  if (options.screen != ScreenMode::automatic) {
    adaptive.is_screen = options.screen == ScreenMode::yes;
  }
  const SparseMatrix prior = get_prior_weights(data);
  const TrainingSamples training(data);
  ActivityScores scores =
      estimate_default_activities(data, training, prior, adaptive, options.baseline, run);

  adaptive.is_screen = scores.screen.value_or(ScreenDecision{}).is_screen;
  const Baseline baseline = scores.baseline;
  const auto score_network = [&](const Matrix& expression, const SparseMatrix& network) {
    const AdaptiveFit refit =
        fit_adaptive_activities(expression, network.cast<double>(), baseline, adaptive, run);
    return refit.is_screen ? refit.screen_activities : refit.map.apply(expression, run);
  };
  const Vector orientations = get_prior_orientations(scores).cast<float>();
  ActivityResult fit = complete_result(data, training, prior * orientations.asDiagonal(),
                                       std::move(scores), score_network, options, run);
  fit.ridge = adaptive.ridge;
  add_p_values(
      fit, options, [&] { return test_default_activities(data, training, fit.scores, run); }, run);
  return fit;
}

ActivityResult run_aucell(const Dataset& data, const ActivityOptions& options,
                          const RunContext& run) {
  if (!data.tf_roles.empty()) {
    throw UsageError("`tf_roles` does not apply to aucell, whose scores have no sign");
  }
  if (!data.batches.empty() && data.data_type == DataType::single_cell) {
    throw UsageError(
        "`batch` does not apply to aucell, which ranks each cell's uncorrected values");
  }
  Diagnostics diagnostics;
  const SparseMatrix prior = select_activating_edges(data, get_prior_weights(data), diagnostics);
  const AucellModel model(prior.cast<double>(), options.aucell);
  const BlockScorer scorer{prior.cols(),
                           [&](ConstMatrixRef block) { return model.score_samples(block); },
                           [&](const SparseColumns& block, const SampleCorrections&) {
                             return model.score_samples(block);
                           }};
  const auto score_network = [&](const Matrix& expression, const SparseMatrix& network) -> MatrixD {
    return compute_aucell(expression, network.cast<double>(), options.aucell).cast<double>();
  };
  ActivityScores scores{.tfs = make_index_range(prior.cols()),
                        .values = score_sample_blocks(data, scorer, run),
                        .prior_weights = prior};
  ActivityResult fit = complete_result(data, TrainingSamples(data), prior, std::move(scores),
                                       score_network, options, run);
  fit.diagnostics.append(std::move(diagnostics));
  return fit;
}

ActivityResult run_ulm(const Dataset& data, const ActivityOptions& options, const RunContext& run) {
  return run_linear_model(data, /*is_multivariate=*/false, options, run);
}

ActivityResult run_mlm(const Dataset& data, const ActivityOptions& options, const RunContext& run) {
  return run_linear_model(data, /*is_multivariate=*/true, options, run);
}

}  // namespace regwire
