#include "commands/netrex/command.hpp"

#include "commands/common/fit.hpp"
#include "commands/common/scaling_names.hpp"
#include "commands/netrex/grid.hpp"
#include "commands/netrex/outputs.hpp"
#include "commands/netrex/tuning.hpp"

namespace regwire {
namespace {

Result run_netrex(NetrexRequest& request, const RunContext& run) {
  validate_netrex_request(request);
  return preprocess_and_fit(
      std::move(request.input), run, [&](const Dataset& data, Result& result) {
        add_netrex_outputs(data, request, compute_netrex(data, request, run), result, run);
      });
}

void describe_tuning(NetrexTuning& tuning, OptionList& options) {
  options.begin_section("Tuning");
  options.add("gold", tuning.gold,
              "Known edges: search a grid on some of them, and report the score on the others");
  options.add("held_out", tuning.held_out, "The fraction of its targets excluded from the search")
      .set_range(0.05, 0.95);
  options.add_choice("tune_for", tuning.score, tuning_score_names, "The score to maximise");
  options.add("search", tuning.search,
              "The grid, such as keep=0.5,0.8 total=1,2 (default: the budgets or prices, and "
              "strength_ridge)");
  options.add("fine_grid", tuning.fine_grid,
              "Without gold, merge the rankings of a fine grid around the settings");
  describe_network_format(tuning.gold_format, "gold", options);
}

void describe_model(NetrexRequest& request, OptionList& options) {
  NetrexOptions& model = request.model;
  options.begin_section("The model");
  options.add_choice(
      "scaling", request.scaling, scaling_names,
      "Standardise genes (default), or map each sample to [0, 1] as the original does");
  options
      .add("graph_weight", model.graph_weight,
           "Kappa: penalises differences between similar genes' strengths")
      .set_min(0);
  options
      .add("graph_threshold", request.graph_threshold, "Genes that correlate more count as similar")
      .set_range(0, 1);
  options.add("gene_graph", request.gene_graph,
              "Your own similarities: gene, gene and optionally a weight");
  options
      .add("strength_ridge", request.strength_ridge,
           "Xi: lets similar TFs share a target (default: samples / 50 on standardised genes, else "
           "0.4)")
      .set_min(0);
  options
      .add(
          "activity_ridge", request.activity_ridge,
          "Mu: shrinks the activities of small regulons (default: 5 on standardised genes, else 1)")
      .set_min(0);
  options
      .add("strength_bound", model.strength_bound,
           "The largest strength (default: the largest scaled value)")
      .set_exclusive_min(0);
  options.add("activity_bound", model.activity_bound, "The largest activity (same default)")
      .set_exclusive_min(0);

  options.begin_section("The solver");
  options.add_choice("solver", request.solver, netrex_solver_names,
                     "Exact block updates (default), or the published proximal steps");
  options.add("max_iterations", model.max_iterations, "Per fit (default: 100, or 1000 for palm)")
      .set_min(1);
  options
      .add("tolerance", model.tolerance, "Stop when the objective decreases by a smaller fraction")
      .set_range(0, 1);
  options.add("start_sweeps", model.start_sweeps, "Unconstrained sweeps that palm starts with")
      .set_min(1);
}

}  // namespace

void describe_options(NetrexRequest& request, OptionList& options) {
  describe_fit_inputs(request.input, RegulatorSource::prior, options);
  options.begin_section("The network");
  options.add_choice("preset", request.preset,
                     {{NetrexPreset::standard, "standard"}, {NetrexPreset::original, "original"}},
                     "original: the solver, scaling and defaults of the authors' program");
  options
      .add("keep", request.keep,
           "Fractions of the prior's edges to keep (default: 0.6 0.7 0.8 0.9)")
      .set_short_flag('k')
      .set_range(0, 1);
  options
      .add("total", request.total,
           "Edges per fit, as a multiple of the prior's (default: 1 2.5; less if it is dense)")
      .set_short_flag('t')
      .set_exclusive_min(0)
      .set_range(0, max_total_ratio);
  options.add("edge_price", request.edge_price, "Eta: a price per edge, instead of keep and total")
      .set_min(0);
  options
      .add("change_price", request.change_price,
           "Lambda: the price of departing from the prior (default: half of eta; 0 ignores it)")
      .set_min(0);
  options.add_choice("penalty", request.penalty, {{Penalty::l0, "l0"}, {Penalty::l1, "l1"}},
                     "Price each edge, or each unit of strength");
  options
      .add("bootstraps", request.bootstraps,
           "Resamples per setting (default: 3); 0 fits the samples as they are")
      .set_range(0, 10000);
  options
      .add("ranking_resamples", request.ranking_resamples,
           "Resamples on which a fit's edges are ranked (default: 0, all samples)")
      .set_range(0, 1000);
  options.add("max_edges", request.max_edges, "The maximum number of edges to list").set_min(1);
  describe_model(request, options);
  describe_tuning(request.tuning, options);
}

Result netrex(NetrexRequest request, const RunContext& run) {
  return run_request("netrex", request, run, run_netrex);
}

Command make_netrex_command() {
  return make_command(
      {.name = "netrex",
       .purpose = "Rewire a prior by the published NetREX model",
       .example = "regwire netrex -e expression.tsv -p prior.tsv -k 0.6 0.7 0.8 -t 1.8 -o run",
       .output = OutputKind::working_directory,
       .main_files = {"edges.tsv", "removed.tsv", "activities.tsv", "regulators.tsv", "dropped.tsv",
                      original_matrix_file, original_list_file},
       .is_distributable = true},
      &netrex);
}

}  // namespace regwire
