#include "commands/export/edge_values.hpp"

#include <algorithm>
#include <cmath>

namespace regwire {
namespace {

std::vector<float> to_floats(const Column& column) {
  std::vector<float> values(column.size());
  for (Index row = 0; row < column.size(); ++row) {
    values[row] = std::isnan(column.number(row)) ? 0 : static_cast<float>(column.number(row));
  }
  return values;
}

bool is_valid_importance(const std::vector<float>& values) {
  return values.empty() || (std::ranges::is_sorted(values, std::greater{}) && values.back() >= 0 &&
                            std::isfinite(values.front()));
}

}  // namespace

std::vector<float> compute_export_weights(const Table& edges) {
  const Column* weights = edges.find("weight");
  return weights != nullptr ? to_floats(*weights) : compute_export_importances(edges);
}

std::vector<float> compute_export_importances(const Table& edges) {
  if (const Column* column = edges.find("score")) {
    std::vector<float> scores = to_floats(*column);
    if (is_valid_importance(scores)) return scores;
  }
  if (const Column* column = edges.find("weight")) {
    std::vector<float> magnitudes = to_floats(*column);
    for (float& value : magnitudes) value = std::abs(value);
    if (is_valid_importance(magnitudes)) return magnitudes;
  }
  std::vector<float> rank_fractions(edges.rows());
  for (Index row = 0; row < edges.rows(); ++row) {
    rank_fractions[row] = static_cast<float>(edges.rows() - row) / static_cast<float>(edges.rows());
  }
  return rank_fractions;
}

std::vector<float> compute_export_signs(const Table& edges) {
  const Column* weights = edges.find("weight");
  std::vector<float> values =
      weights != nullptr ? to_floats(*weights) : std::vector<float>(edges.rows());
  for (float& value : values) value = value == 0 ? 0 : std::copysign(1.0F, value);
  return values;
}

std::vector<float> compute_export_likelihoods(const Table& edges) {
  if (const Column* column = edges.find("probability")) {
    std::vector<float> probabilities = to_floats(*column);
    if (std::ranges::is_sorted(probabilities, std::greater{})) return probabilities;
  }
  std::vector<float> values = compute_export_importances(edges);
  const float max_value = values.empty() ? 0 : values.front();
  for (float& value : values) value = max_value > 0 ? value / max_value : 1;
  return values;
}

}  // namespace regwire
