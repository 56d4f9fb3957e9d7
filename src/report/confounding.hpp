#pragma once

#include <vector>

#include "regwire/io/table.hpp"

namespace regwire::reporting {

/// Whether a TF's activity can be attributed to it.
enum class Confounding {
  none,
  dominant,   ///< Confounded only with much smaller regulons, which put it in no doubt.
  ambiguous,  ///< Its activity may belong to another TF.
};

/// Classifies each row of the table "regulators" by its column `confounded_with`.
[[nodiscard]] std::vector<Confounding> classify_confounding(const Table& regulators);

}  // namespace regwire::reporting
