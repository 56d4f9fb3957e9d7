#pragma once

#include <vector>

#include "commands/common/loaded_run.hpp"
#include "core/enum_names.hpp"
#include "regwire/workflow/commands/perturb.hpp"

namespace regwire {

inline const EnumNames<PerturbationKind> perturbation_kind_names{
    {PerturbationKind::knockout, "knockout"}, {PerturbationKind::overexpression, "overexpression"}};

/// A perturbation, with the name of its column in `predicted_changes.tsv`.
struct NamedPerturbation : Perturbation {
  std::string name;
};

/// The inputs of `perturb`, as indices into the run's TFs and the dataset's genes and samples.
struct PerturbInputs {
  LoadedRun loaded;
  SparseMatrix probabilities;  ///< Genes x TFs; 1 for the edges of a run without probabilities.
  std::vector<int> tf_rows;
  std::vector<int> tf_roles;
  std::vector<bool> has_known_direction;  ///< For each TF.
  std::vector<NamedPerturbation> perturbations;
  std::vector<int> samples;              ///< All that have activities.
  std::vector<int> perturbed_samples;    ///< Those in `context` and `from`.
  std::vector<int> destination_samples;  ///< Those in `context` and `to`; empty without a screen.
};

/// Validates `request`, and loads its run and expression.
/// @throws UsageError, InputError
[[nodiscard]] PerturbInputs read_perturb_inputs(PerturbRequest& request, const RunContext& run);

}  // namespace regwire
