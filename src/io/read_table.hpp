#pragma once

#include <optional>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/io/input.hpp"
#include "regwire/io/table.hpp"

namespace regwire {

/// Reads a small table with a header, such as sample metadata. All columns of a file are text.
[[nodiscard]] Table read_table(const TableInput& input, ReadLog& log);

/// Reads a list of names from the first column, or from a single line.
[[nodiscard]] Names read_names(const TableInput& input, ReadLog& log);

/// Converts `column` to numbers, with NaN for missing values. Returns nothing if it has other text.
[[nodiscard]] std::optional<std::vector<double>> parse_numbers(const Column& column);

/// Reads a file that `write_table` wrote, without layout detection.
/// @param schema a table without rows that gives the column types
[[nodiscard]] Table read_written_table(const std::string& path, const Table& schema,
                                       const RunContext& run);

/// Reads a file that `write_matrix` wrote, without layout detection.
[[nodiscard]] LabelledMatrix read_written_matrix(const std::string& path, const RunContext& run);

}  // namespace regwire
