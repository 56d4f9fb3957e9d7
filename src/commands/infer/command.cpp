#include "commands/infer/command.hpp"

#include "commands/common/fit.hpp"
#include "commands/infer/provenance.hpp"
#include "commands/infer/summary.hpp"
#include "commands/infer/tables.hpp"
#include "core/indices.hpp"

namespace regwire {

void describe_options(InferRequest& request, OptionList& options) {
  describe_fit_inputs(request.input, RegulatorSource::prior, options);
  options.begin_section("Network");
  options.add(
      "tfs", request.input.tfs,
      "A list of TFs that get targets from their own mRNA if the prior has no edge for them");
  options
      .add("fdr", request.network.fdr,
           "Expected false-discovery rate of the network; larger lists more edges")
      .set_range(0, 1);
  options
      .add("max_edges", request.network.max_edges,
           "List this many of the best pairs, whatever their probability")
      .set_min(1);
  options
      .add("targets_per_tf", request.network.targets_per_tf,
           "List this many of each TF's best targets, whatever their probability")
      .set_min(1);
}

Result infer(InferRequest request, const RunContext& run) {
  return run_request("infer", request, run, [](InferRequest& resolved, const RunContext& run) {
    Names source_checksums;
    for (const TableInput& prior : resolved.input.prior) {
      source_checksums.push_back(read_source_checksum(prior));
    }
    const auto fit_dataset = [&](const Dataset& data, Result& result) {
      const std::string checksum = result.record.text("inputs/expression/checksum");
      std::vector<int> dependent_priors = make_index_range(std::ssize(source_checksums));
      std::erase_if(dependent_priors, [&](int prior) {
        return checksum.empty() || source_checksums[prior] != checksum;
      });
      InferResult fit = fit_infer(data, resolved.network, run, dependent_priors);
      record_reduction(fit.reduction, data, result);
      add_infer_summary(data, fit.network, resolved.network, result);
      add_infer_tables(data, std::move(fit), result);
    };
    return preprocess_and_fit(std::move(resolved.input), run, fit_dataset);
  });
}

Command make_infer_command() {
  return make_command(
      {.name = "infer",
       .purpose = "The network of these samples and each TF's activity, with no tuning",
       .example = "regwire infer -e expression.tsv -p prior.tsv -o run",
       .output = OutputKind::directory,
       .main_files = {"edges.tsv", "removed.tsv", "activities.tsv", "regulators.tsv"},
       .is_distributable = true},
      &infer);
}

}  // namespace regwire
