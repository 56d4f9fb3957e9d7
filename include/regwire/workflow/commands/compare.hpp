#pragma once

#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/methods/group_tests.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// What to compare. All text except `reference` names columns of the sample annotations.
struct ComparisonOptions {
  std::string column;  ///< Defines the groups. Required if several columns could.
  /// The group to compare the others with, or "rest" to compare each group with all others. By
  /// default a group that is named like a control, or else the first by name.
  std::string reference;
  Names covariates;     ///< Adjusted for.
  std::string pair;     ///< Samples with the same value are compared among themselves.
  std::string donor;    ///< Samples or cells with the same donor and group are one replicate.
  std::string by{};     ///< The comparison is made within each value of this column.
  std::string trend{};  ///< A numeric column to fit a curve along, instead of comparing groups.
  TfTestOptions tests{};
};

struct CompareRequest {
  ResultInput run;     ///< A run of `infer`, `activity` or `netrex`.
  InputOptions input;  ///< The run's expression. Unset options are taken from the run.
  ComparisonOptions comparison;
};

/// `regwire compare`. `test_tf_differences` and `test_tf_trends` give the same tests as structs.
/// @throws InputError, UsageError
[[nodiscard]] Result compare(CompareRequest request, const RunContext& run = {});

}  // namespace regwire
