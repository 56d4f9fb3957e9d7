#pragma once

#include <string>
#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

/// Experiments that each perturb one TF in one sample, as parallel arrays.
struct Perturbations {
  Names samples;
  Names tfs;
  std::vector<int> directions;  ///< 1 (up), -1 (down), or 0 if unknown.
};

/// 1 for a positive number or a word such as "up", -1 for the opposite, and 0 for an empty field.
/// @param path the name of the field's table in messages
/// @throws InputError for other text
[[nodiscard]] int parse_direction(const std::string& field, const std::string& path);

/// Parses the columns `sample`, `tf` and, if present, `direction`, in any letter case.
/// @param path the name of `table` in messages
/// @throws InputError if a required column is absent or a direction is invalid
[[nodiscard]] Perturbations parse_perturbations(Table table, const std::string& path);

/// Returns `matrix` or its transpose, whichever has more of `column_names` in its columns and, on a
/// tie, more of `row_names` in its rows.
[[nodiscard]] LabelledMatrix orient_by_names(LabelledMatrix matrix, const Names& row_names,
                                             const Names& column_names);

/// The mean of the `values` that are not NaN; NaN if there is none.
[[nodiscard]] double compute_nan_mean(std::vector<double> values);

}  // namespace regwire
