#include "commands/activity/command.hpp"

#include <fmt/format.h>

#include "commands/activity/registry.hpp"
#include "commands/activity/tables.hpp"
#include "commands/common/activity_tables.hpp"
#include "commands/common/fit.hpp"
#include "commands/common/pruning.hpp"

namespace regwire {
namespace {

EnumNames<ActivityMethod> make_method_names(bool only_isnca_solvers) {
  std::vector<EnumNames<ActivityMethod>::Entry> entries;
  for (const MethodDescriptor& descriptor : list_activity_methods()) {
    if (only_isnca_solvers && !descriptor.capabilities.has_pruning) continue;
    entries.push_back({descriptor.method, descriptor.name});
  }
  return EnumNames<ActivityMethod>(std::move(entries));
}

void describe_method_options(ActivityOptions& request, OptionList& options) {
  options.begin_section("Method");
  options.add_choice("method", request.method, make_method_names(/*only_isnca_solvers=*/false),
                     "The estimator of the activities");
  options.add_choice("baseline", request.baseline, baseline_names,
                     "The meaning of activity 0: no fold change, or the average sample; by default "
                     "from the data type");
  options
      .add(
          "ridge", request.ridge,
          fmt::format("The ridge penalty: {} for the default method, where a lower value makes TFs "
                      "compete more for shared targets, and {} for gncar",
                      AdaptiveOptions().ridge, default_gncar_ridge))
      .set_exclusive_min(0);
  options
      .add("reweighting", request.reweighting,
           "Rounds in which the default method reweights edges by the data; 0 uses the prior's "
           "weights")
      .set_range(0, 100);
  options.add_choice(
      "screen", request.screen,
      {{ScreenMode::automatic, "auto"}, {ScreenMode::yes, "yes"}, {ScreenMode::no, "no"}},
      "Whether each sample has its own perturbation");
  options.add_choice(
      "p_values", request.p_values,
      {{PValueMode::automatic, "auto"}, {PValueMode::yes, "yes"}, {PValueMode::no, "no"}},
      fmt::format("Whether to test each activity; auto does for up to {} samples or cells",
                  max_automatic_test_samples));
  options
      .add("auc_threshold", request.aucell.auc_threshold,
           "aucell: the fraction of each cell's ranked genes that is scored")
      .set_range(0, 1);
}

void describe_nca_options(ActivityOptions& request, OptionList& options) {
  options.begin_section("NCA family");
  describe_pruning(request.pruning, options);
  options.add("keep_all", request.keep_all, "Fit every TF, even if it is not identifiable");
  options.add("zeros", request.zeros, "gnca, gncar: a table of TFs and samples with activity 0");
  options.add("restarts", request.nca.restarts, "Additional starts; the best fit is returned")
      .set_min(0);
  options.add("max_sweeps", request.nca.max_sweeps, "The maximum number of least-squares sweeps")
      .set_min(1);
  options
      .add("tolerance", request.nca.tolerance,
           "Stop when a sweep gains less than this fraction of the sum of squares")
      .set_range(0, 1);
  options
      .add("outlier_penalty", request.nca.outlier_penalty,
           "robnca: samples with a residual norm above half of this are outliers; by default "
           "estimated from the data")
      .set_exclusive_min(0);
}

void describe_isnca_options(ActivityOptions& request, OptionList& options) {
  options.begin_section("ISNCA");
  options.add_choice("solver", request.solver, make_method_names(/*only_isnca_solvers=*/true),
                     "The method that fits each sub-network");
  options.add_choice(
      "variant", request.variant,
      {{IsncaVariant::shared_targets, "shared-targets"}, {IsncaVariant::shared_tfs, "shared-tfs"}},
      "Whether sub-networks share only targets, or also TFs");
  options.add("split", request.split,
              "A table of TFs and their sub-networks; by default the split is automatic");
  options.add("sub_networks", request.sub_networks, "The minimum number of automatic sub-networks")
      .set_min(1);
  options.add_choice(
      "order", request.isnca.order,
      {{IsncaOrder::sequential, "sequential"}, {IsncaOrder::simultaneous, "simultaneous"}},
      "Whether a sub-network uses the others' latest fits, or those of the previous round");
  options
      .add("attenuation", request.isnca.attenuation,
           "The fraction of the other sub-networks' signal to subtract")
      .set_range(0, 1);
  options.add("ramp", request.isnca.ramp, "Rounds over which the attenuation rises from 0")
      .set_min(0);
  options.add("max_rounds", request.isnca.max_rounds, "The maximum number of rounds").set_min(1);
}

void describe_resampling_options(ActivityOptions& request, OptionList& options) {
  options.begin_section("Uncertainty");
  options.add("stability", request.stability, "Refits on rewired priors, to score each TF")
      .set_min(0);
  options.add("rewire", request.rewire, "The fraction of edges that each of those refits moves")
      .set_range(0, 1);
  options.add("bootstraps", request.bootstraps, "NCA family: refits for 95% intervals").set_min(0);
}

Result run_activity_request(ActivityRequest& request, const RunContext& run) {
  validate_method_options(request);
  const MethodDescriptor& method = get_method_descriptor(request.method);
  request.min_tested_targets = request.input.min_targets.value_or(request.min_tested_targets);
  request.input.keep_all_genes = method.capabilities.is_rank_based;
  if (!request.input.min_targets) request.input.min_targets = method.default_min_targets;
  const auto fit = [&](const Dataset& data, Result& result) {
    add_activity_result(data, estimate_activities(data, request, run), method.name, result);
  };
  return preprocess_and_fit(std::move(request.input), run, fit);
}

}  // namespace

void describe_options(ActivityRequest& request, OptionList& options) {
  describe_fit_inputs(request.input, RegulatorSource::prior, options);
  describe_method_options(request, options);
  describe_nca_options(request, options);
  describe_isnca_options(request, options);
  describe_resampling_options(request, options);
  options.begin_section("Output");
  options.add_choice("matrix_format", request.matrix_format,
                     {{MatrixFormat::tsv, "tsv"}, {MatrixFormat::h5ad, "h5ad"}},
                     "The format of the activities and p-values; h5ad is faster for many cells");
}

Result activity(ActivityRequest request, const RunContext& run) {
  return run_request("activity", request, run, run_activity_request);
}

Command make_activity_command() {
  return make_command({.name = "activity",
                       .purpose = "TF activities on a fixed network",
                       .example = "regwire activity -e expression.tsv -p prior.tsv -o run",
                       .output = OutputKind::directory,
                       .main_files = {"activities.tsv", "edges.tsv", "regulators.tsv"},
                       .is_distributable = true},
                      &activity);
}

}  // namespace regwire
