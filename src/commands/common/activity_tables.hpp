#pragma once

#include "core/enum_names.hpp"
#include "regwire/methods/activity_scores.hpp"
#include "regwire/preprocess/dataset.hpp"
#include "regwire/run/result.hpp"

// The stored form of `ActivityScores`.
namespace regwire {

inline const EnumNames<Baseline> baseline_names{{Baseline::zero, "zero"}, {Baseline::mean, "mean"}};

/// Adds "activities", the p-values if there are any, and what `explain` reads: "activity_weights",
/// "activity_scales" and the settings.
void add_activity_tables(const Dataset& data, ActivityScores scores, Result& result);

/// Adds "prior_edges": `source`, `target` and `weight`, on which `compare` tests the regulons.
/// `add_activity_tables` calls it.
void add_prior_edges_table(const Dataset& data, const SparseMatrix& prior_weights, Result& result);

/// The definition of the response sizes that a previous screen's weights apply to.
[[nodiscard]] ResponseSizeModel read_stored_size_model(const Result& previous_run);

/// The baseline of a previous run; the mean if it has stored none.
[[nodiscard]] Baseline read_stored_baseline(const Result& previous_run);

/// Whether a previous run treated its samples as a perturbation screen.
[[nodiscard]] bool is_screen_run(const Result& previous_run);

}  // namespace regwire
