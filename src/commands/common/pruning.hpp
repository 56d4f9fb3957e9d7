#pragma once

#include <string>

#include "regwire/methods/identifiability.hpp"
#include "regwire/workflow/commands/activity.hpp"
#include "run/options.hpp"

// The selection of identifiable TFs, which `activity` applies and `check` reports.
namespace regwire {

/// At rank 1, NCA cannot separate any two TFs.
inline constexpr Index min_nca_rank = 2;

void describe_pruning(PruningOptions& pruning, OptionList& options);

/// The user's preferences, without limits on the size of the network.
/// @throws InputError if `pruning.keep_tfs` has an unknown TF
[[nodiscard]] SelectionOptions make_selection_options(const Dataset& data,
                                                      const PruningOptions& pruning);

/// The maximum rank of expression with `column_count` columns, after `baseline` is subtracted.
[[nodiscard]] Index get_max_rank(Index column_count, Baseline baseline);

/// The violation as a phrase that follows the TF's name; empty if there is none.
[[nodiscard]] std::string describe_violation(const Diagnosis& diagnosis, const Names& tfs);

/// Adds `identifiable`, `reason` and `confounded_with` to a table with one row per TF.
void add_identifiability_columns(Table& regulators, const Identifiability& identifiability,
                                 const Names& tfs);

}  // namespace regwire
