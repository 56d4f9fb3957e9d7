#include "commands/priorboost/command.hpp"

#include <fmt/format.h>

#include "commands/common/fit.hpp"
#include "commands/common/forest_options.hpp"
#include "commands/common/scaling_names.hpp"
#include "commands/priorboost/outputs.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

Result run_priorboost(PriorboostRequest& request, const RunContext& run) {
  const bool has_baseline = request.baseline.is_set();
  if (has_baseline && request.genie3.is_set()) {
    throw UsageError(
        "`baseline` and `genie3` are mutually exclusive; set the first to compare two networks, "
        "or the second to assess a prior");
  }
  if (has_baseline && request.input.prior.size() != 1) {
    throw UsageError(
        fmt::format("`baseline` requires exactly one network in `prior`, but it has {}",
                    request.input.prior.size()));
  }
  // As a second prior, the baseline is matched to the expression in the same way as the network.
  if (has_baseline) request.input.prior.push_back(request.baseline);
  return preprocess_and_fit(
      std::move(request.input), run, [&](const Dataset& data, Result& result) {
        const PriorboostResult comparison =
            has_baseline ? compare_networks(data, request, run) : assess_prior(data, request, run);
        add_priorboost_outputs(data, comparison, request.misfit, result);
      });
}

}  // namespace

void describe_options(PriorboostRequest& request, OptionList& options) {
  describe_fit_inputs(request.input, RegulatorSource::prior, options);
  options.begin_section("The comparison");
  options
      .add("baseline", request.baseline,
           "A ranked network to compare with the one given as prior; nothing is inferred")
      .set_short_flag('b');
  options.add("genie3", request.genie3,
              "The edges of a previous GENIE3 run, instead of fitting it");
  options.add_choice("misfit", request.misfit, misfit_names,
                     "The residuals' norm, as in the original program, or its square");
  options.add_choice(
      "scaling", request.scaling, scaling_names,
      "For the score: standardise genes, or map each sample to [0, 1] as the original does");
  describe_max_samples(request.max_samples, options);
  describe_forest(request.forest.kind, request.forest.trees, request.forest.candidates, options);
}

Result priorboost(PriorboostRequest request, const RunContext& run) {
  return run_request("priorboost", request, run, run_priorboost);
}

Command make_priorboost_command() {
  return make_command(
      {.name = "priorboost",
       .purpose = "Tell whether a prior helps on these data, or compare two networks",
       .example = "regwire priorboost -e expression.tsv -p prior.tsv",
       .output = OutputKind::printed,
       .main_files = {"misfit.tsv"},
       .is_distributable = true},
      &priorboost);
}

}  // namespace regwire
