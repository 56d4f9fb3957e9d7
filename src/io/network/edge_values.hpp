#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "regwire/io/network.hpp"

namespace regwire {

/// Returns 1, -1 or 0 (unknown) for a word or symbol such as "Repression" or "+"; otherwise
/// nothing.
[[nodiscard]] std::optional<int> parse_sign(std::string_view field);

/// Returns the confidence of a grade such as "Strong" or DoRothEA's "B".
/// @param has_regulondb_letters selects RegulonDB's scale, on which "C" (confirmed) is the best
[[nodiscard]] std::optional<double> parse_grade(std::string_view field, bool has_regulondb_letters);

/// Parses a number with either decimal mark, or a boolean as 1 or 0.
[[nodiscard]] std::optional<double> parse_number_or_boolean(std::string_view field);

/// Infers the meaning of numbers whose header does not give it.
/// @param is_in_file_order whether the order of `values` may be a ranking
[[nodiscard]] ValueMeaning detect_value_meaning(const std::vector<double>& values,
                                                bool is_in_file_order);

/// Returns a description such as "ranks (1 is best)".
[[nodiscard]] std::string_view describe_value_meaning(ValueMeaning meaning);

}  // namespace regwire
