#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/run/result.hpp"

namespace regwire::reporting {

// A stored run may be of an earlier version, so these accessors tolerate missing entries.

inline constexpr double missing_number = std::numeric_limits<double>::quiet_NaN();

/// Returns null if `result` has no table `name`.
[[nodiscard]] const Table* find_table(const Result& result, const std::string& name);

/// Returns null if `result` has no matrix `name`, or if that is empty.
[[nodiscard]] const LabelledMatrix* find_matrix(const Result& result, const std::string& name);

/// Converts a column of any type to text.
[[nodiscard]] TextColumn to_text_column(const Column& column);

/// Returns a column as numbers; all NaN if `table` has no numeric column `name`.
[[nodiscard]] std::vector<double> get_numbers(const Table& table, std::string_view name);

/// Returns a column as text; all empty if `table` has no column `name`.
[[nodiscard]] Names get_texts(const Table& table, std::string_view name);

/// Returns the row count of the table `name`, or 0.
[[nodiscard]] Index count_table_rows(const Result& result, const std::string& name);

/// Returns the number of targets in the network for each row of the table "regulators".
[[nodiscard]] std::vector<double> count_network_targets(const Table& regulators);

/// Whether the setting `option` is recorded, and is not null, false, zero or empty.
[[nodiscard]] bool has_setting(const Result& result, std::string_view option);

/// Returns the setting `option` if it is text, else "".
[[nodiscard]] std::string get_text_setting(const Result& result, std::string_view option);

/// Returns the setting `option` if it is a number, else NaN.
[[nodiscard]] double get_number_setting(const Result& result, std::string_view option);

/// Returns "cell" or "sample".
[[nodiscard]] std::string_view get_sample_noun(const Result& result);

/// Returns the threshold on adjusted p-values.
[[nodiscard]] double get_significance_level(const Result& result);

/// Returns the indices of `keys` by descending key, stably, with NaN last.
[[nodiscard]] std::vector<int> rank_descending(const std::vector<double>& keys);

/// Returns the indices of `keys` by ascending key, stably, with NaN last.
[[nodiscard]] std::vector<int> rank_ascending(std::vector<double> keys);

}  // namespace regwire::reporting
