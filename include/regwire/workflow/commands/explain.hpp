#pragma once

#include <optional>
#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Selects samples (`sample`, `against`) or groups (`column`, `group`, `reference`). With neither,
/// the standard deviation of the activity over all samples is explained.
struct ExplainRequest {
  ResultInput run;         ///< A run of `infer`, `activity` or `netrex`.
  InputOptions input;      ///< The run's expression. Unset options are taken from the run.
  std::string tf;          ///< The TF whose activity is explained.
  Names sample;            ///< The samples whose mean activity is explained.
  Names against;           ///< The samples whose mean activity is subtracted.
  std::string column;      ///< The annotation column that defines the groups.
  std::string group;       ///< The group whose mean activity is explained.
  std::string reference;   ///< The group whose mean activity is subtracted.
  std::optional<int> top;  ///< The maximum number of targets to list; all if unset.
};

/// `regwire explain`. The contributions in the table "targets" sum to the activity.
/// @throws InputError, UsageError
[[nodiscard]] Result explain(ExplainRequest request, const RunContext& run = {});

}  // namespace regwire
