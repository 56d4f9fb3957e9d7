#include "commands/check/command.hpp"

#include <chrono>

#include "commands/check/costs.hpp"
#include "commands/check/summary.hpp"
#include "commands/common/activity_inputs.hpp"
#include "commands/common/fit.hpp"
#include "commands/common/pruning.hpp"
#include "core/system.hpp"

namespace regwire {
namespace {

Result run_check_request(CheckRequest& request, const RunContext& run) {
  const auto start_time = std::chrono::steady_clock::now();
  const PreprocessedData preprocessed = preprocess(std::move(request.input), run);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
  const RunCost preprocessing_cost{"", elapsed.count(), get_peak_memory_megabytes()};
  const Dataset& data = preprocessed.dataset;

  Result result;
  record_preprocessing(preprocessed, result);
  result.add_dropped({});
  add_match_summary(data, preprocessed.diagnostics.dropped, result);
  add_network_check(data, check_network(data, request.pruning, run), result);
  add_cost_summary(estimate_costs(data, preprocessing_cost, run.threads()),
                   std::ssize(data.samples), run.threads(), result);
  return result;
}

}  // namespace

NetworkCheck check_network(const Dataset& data, const PruningOptions& pruning,
                           const RunContext& run) {
  SelectionOptions selection = make_selection_options(data, pruning);
  const CompliantNetwork compliant_network = reduce_network(data.pattern, selection, run);
  selection.max_tf_count = get_max_rank(std::ssize(data.samples), choose_baseline(data));
  return {Identifiability(data.pattern, run), compliant_network,
          selection.max_tf_count >= std::ssize(data.tfs)
              ? compliant_network.tfs
              : reduce_network(data.pattern, selection, run).tfs};
}

void describe_options(CheckRequest& request, OptionList& options) {
  describe_inputs(request.input, RegulatorSource::prior, options);
  options.begin_section("Compliant sub-network");
  describe_pruning(request.pruning, options);
}

Result check(CheckRequest request, const RunContext& run) {
  return run_request("check", request, run, run_check_request);
}

Command make_check_command() {
  return make_command(
      {.name = "check",
       .purpose = "Whether the files match, which TFs are identifiable, and what a run will cost",
       .example = "regwire check -e expression.tsv -p prior.tsv",
       .output = OutputKind::printed,
       .main_files = {"regulators.tsv", "compliant_network.tsv"}},
      &check);
}

}  // namespace regwire
