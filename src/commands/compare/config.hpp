#pragma once

#include <string>
#include <vector>

#include "commands/common/loaded_run.hpp"
#include "core/enum_names.hpp"
#include "regwire/workflow/commands/compare.hpp"

namespace regwire {

enum class ComparisonKind { reference, rest, trend };

inline const EnumNames<ComparisonKind> comparison_kind_names{
    {ComparisonKind::reference, "reference"},
    {ComparisonKind::rest, "rest"},
    {ComparisonKind::trend, "trend"}};

/// `ComparisonOptions`, resolved against a dataset. The columns point into its annotations, and are
/// null if their option is unset.
struct ComparisonConfig {
  ComparisonKind kind = ComparisonKind::reference;
  const Column* variable = nullptr;  ///< The groups, or the variable of the trend.
  const Column* pair = nullptr;
  const Column* donor = nullptr;
  const Column* by = nullptr;
  std::vector<const Column*> covariates;
  std::string reference;       ///< Set for `ComparisonKind::reference`.
  std::vector<int> samples;    ///< Those with activities and a value in every column.
  bool has_replicates = true;  ///< False for single cells without donors.
  int min_cells = 0;           ///< Per replicate or, without donors, per group.
  TfTestOptions tests;
};

/// @throws UsageError if the options exclude each other
void validate_comparison(const ComparisonOptions& options);

/// @param min_cells `CellOptions::min_cells`
/// @throws InputError, UsageError if a column or the reference does not exist
[[nodiscard]] ComparisonConfig resolve_comparison(const LoadedRun& loaded,
                                                  const ComparisonOptions& options, int min_cells,
                                                  Diagnostics& diagnostics);

}  // namespace regwire
