#include "commands/perturb/command.hpp"

#include "commands/perturb/outputs.hpp"

namespace regwire {
namespace {

Result run_perturb(PerturbRequest& request, const RunContext& run) {
  const PerturbInputs inputs = read_perturb_inputs(request, run);
  return make_perturb_result(inputs, compute_predictions(inputs, request.effects, run));
}

}  // namespace

void describe_options(PerturbRequest& request, OptionList& options) {
  options.begin_section("Inputs");
  options.add("run", request.run, "A run directory of infer, activity or netrex").set_positional();
  options
      .add("expression", request.expression,
           "The run's expression (default: the file that the run read)")
      .set_short_flag('e');
  options.add("groups", request.groups, "A table of sample metadata (default: the run's)");
  options.add("tf_roles", request.tf_roles,
              "A table of known activators and repressors, or a list of repressors");

  options.begin_section("Perturbations");
  options.add(
      "knockout", request.knockout,
      "The TFs to knock out, one at a time; A+B is a double knock-out, and all is every TF");
  options.add("overexpress", request.overexpress, "The TFs to overexpress, in the same form");
  options.add("context", request.context,
              "Perturb only these samples: VALUE or COLUMN=VALUE of the metadata");
  options
      .add("min_coupling", request.effects.min_coupling,
           "Effects pass through a TF whose mRNA explains more than this fraction of its "
           "activity's variance")
      .set_range(0, 1);

  options.begin_section("Screen of all TFs");
  options.add("from", request.from, "The samples to move: VALUE or COLUMN=VALUE of the metadata");
  options.add("to", request.to, "The samples to move them towards");
}

Result perturb(PerturbRequest request, const RunContext& run) {
  return run_request("perturb", request, run, run_perturb);
}

Command make_perturb_command() {
  return make_command({.name = "perturb",
                       .purpose = "Predict the effects of knocking out or overexpressing TFs",
                       .example = "regwire perturb run --knockout STAT1 STAT1+IRF9 -o forecast",
                       .output = OutputKind::inside_run,
                       .main_files = {"predicted_changes.tsv", "forecasts.tsv"}},
                      &perturb);
}

}  // namespace regwire
