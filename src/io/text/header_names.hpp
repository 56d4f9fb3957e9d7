#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "regwire/io/table.hpp"

namespace regwire {

using Keywords = std::initializer_list<std::string_view>;

[[nodiscard]] bool is_one_of(std::string_view word, Keywords keywords);

/// Converts a column name to lower case, and removes punctuation and RegulonDB's prefix "1)".
[[nodiscard]] std::string to_keyword(std::string_view name);

/// Splits a name at punctuation and in camel case, and converts the words to lower case.
[[nodiscard]] Names split_words(std::string_view name);

/// True if one of the words of `name` is in `keywords`.
[[nodiscard]] bool has_word(std::string_view name, Keywords keywords);

/// True if `name` is a conventional header of a column of row names, or is empty.
[[nodiscard]] bool is_index_header(std::string_view name);

/// True if `name` is a conventional header of a gene annotation, which may be numeric.
[[nodiscard]] bool is_annotation_header(std::string_view name);

/// True if `name` labels a spreadsheet's row or column of totals or averages.
[[nodiscard]] bool is_total_label(std::string_view name);

/// Returns the zero-based index of the column that an option selects.
/// @param selector a name in `header`, or a one-based column number
/// @param width the number of columns; `header` may be empty
/// @throws InputError naming `path` if there is no such column
[[nodiscard]] int resolve_column(const std::string& selector, const Names& header, int width,
                                 std::string_view path);

}  // namespace regwire
