#pragma once

#include <string_view>
#include <vector>

#include "io/text/delimited_text_reader.hpp"

// Detects the separator of a text file, and the rows above and below its table.
namespace regwire {

/// Skips leading comments, and sets the separator of `reader`: `user_separator` if it is set, and
/// otherwise the one that splits the first rows most consistently.
/// @throws InputError if the file has no rows
void detect_separator(DelimitedTextReader& reader, std::optional<Separator> user_separator);

/// Returns a description such as "comma-separated".
[[nodiscard]] std::string describe_separator(const DelimitedTextReader& reader);

[[nodiscard]] int compute_median_width(RowSpan rows);

/// Counts the leading rows with a single non-empty field above a table of several columns.
[[nodiscard]] std::size_t count_title_rows(RowSpan head);

/// Skips the first `row_count` rows of `head` in `reader`, erases them from `head`, and logs it.
void skip_title_rows(DelimitedTextReader& reader, std::vector<Row>& head, std::size_t row_count,
                     ReadLog& log);

/// Excludes free text and totals below a table of `width` columns from `reader`, and logs them.
void skip_footer_rows(DelimitedTextReader& reader, int width, ReadLog& log);

}  // namespace regwire
