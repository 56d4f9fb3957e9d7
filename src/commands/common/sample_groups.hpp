#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/common/loaded_run.hpp"

namespace regwire {

/// How many columns or groups an error message lists as choices.
inline constexpr std::size_t max_choices_in_message = 20;

/// The annotation column `name`, matched exactly or else ignoring case.
/// @throws UsageError if `data` has no annotations
/// @throws InputError if it has no such column
[[nodiscard]] const Column& get_annotation(const Dataset& data, const std::string& name);

/// The annotation column that defines the groups.
/// @param name the option `column`; if empty, the only column or one with a conventional name
/// @param excluded columns that have another role
/// @throws UsageError if `name` is empty and the choice is ambiguous
[[nodiscard]] const Column& get_group_column(const Dataset& data, const std::string& name,
                                             std::span<const Column* const> excluded);

/// The samples that have activities and a value in each of `columns`.
/// @param diagnostics receives the other samples
[[nodiscard]] std::vector<int> select_annotated_samples(const LoadedRun& loaded,
                                                        const std::vector<const Column*>& columns,
                                                        Diagnostics& diagnostics);

/// The values of `column` in `samples`, with the levels sorted by name.
[[nodiscard]] TextColumn encode_levels(const Column& column, const std::vector<int>& samples);

/// As `encode_levels`, with the reference group as level 0.
/// @param reference if empty, a level that is named like a control, or else the first
/// @throws InputError if `reference` is not a level, or the number of levels is out of range
[[nodiscard]] TextColumn encode_groups(const Column& column, const std::vector<int>& samples,
                                       const std::string& reference, Diagnostics& diagnostics);

}  // namespace regwire
