#pragma once

#include <string>
#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

// In the next three functions, `edges` has the columns `source` and `target`.

/// Returns a directed graph with one node per name, and every other column as an edge attribute.
/// @throws InputError if a name has a character that XML does not allow
[[nodiscard]] std::string to_graphml(const Table& edges);

/// Returns one line per edge. The sign of the optional column `weight` selects the relation.
/// @throws InputError if a name has a tab or a line break
[[nodiscard]] std::string format_sif(const Table& edges);

/// Returns one gene set per source, sorted by name.
/// @throws InputError if a name has a tab or a line break
[[nodiscard]] std::string format_gmt(const Table& edges);

struct WorkbookSheet {
  std::string name;
  const Table* table = nullptr;
};

inline constexpr Index max_sheet_rows = 1'048'575;  ///< Excluding the header.
inline constexpr Index max_sheet_columns = 16'384;

/// Returns an Excel workbook (.xlsx). Text cells are typed as text, so that no spreadsheet converts
/// a name to a date, a number or a formula.
/// @throws InputError if a table exceeds `max_sheet_rows` or `max_sheet_columns`
[[nodiscard]] std::string to_workbook(const std::vector<WorkbookSheet>& sheets);

}  // namespace regwire
