#include "evaluation/perturbations.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "evaluation/name_indices.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

int parse_direction(const std::string& field, const std::string& path) {
  const std::string word = to_lower_case(field);
  if (std::ranges::contains(Names{"+", "up", "overexpression", "activation"}, word)) return 1;
  if (std::ranges::contains(Names{"-", "down", "knockout", "knockdown", "inhibition"}, word)) {
    return -1;
  }
  const auto number = parse_numbers({"direction", TextColumn::from_strings({field})});
  if (!number) {
    throw InputError(
        fmt::format("{}: invalid direction '{}'; expected 1 or up, -1 or down, or an empty field",
                    path, field));
  }
  if (number->front() > 0) return 1;
  return number->front() < 0 ? -1 : 0;
}

Perturbations parse_perturbations(Table table, const std::string& path) {
  Names headers;
  for (Column& column : table.columns) {
    headers.push_back(column.name);
    column.name = to_lower_case(column.name);
  }
  const Column* samples = table.find("sample");
  const Column* tfs = table.find("tf");
  const Column* directions = table.find("direction");
  if (samples == nullptr || tfs == nullptr) {
    throw InputError(
        fmt::format("{} requires the columns sample, tf and, if known, direction; it has {}", path,
                    format_examples(headers)));
  }
  Perturbations perturbations;
  for (Index row = 0; row < table.rows(); ++row) {
    perturbations.samples.push_back(samples->text(row));
    perturbations.tfs.push_back(tfs->text(row));
    perturbations.directions.push_back(directions ? parse_direction(directions->text(row), path)
                                                  : 0);
  }
  return perturbations;
}

LabelledMatrix orient_by_names(LabelledMatrix matrix, const Names& row_names,
                               const Names& column_names) {
  const auto count_matches = [&](const Names& rows, const Names& columns) {
    return std::pair(count_valid_indices(find_name_indices(column_names, columns)),
                     count_valid_indices(find_name_indices(row_names, rows)));
  };
  if (count_matches(matrix.columns, matrix.rows) > count_matches(matrix.rows, matrix.columns)) {
    std::swap(matrix.rows, matrix.columns);
    matrix.values = Matrix(matrix.values.transpose());
  }
  return matrix;
}

double compute_nan_mean(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace regwire
