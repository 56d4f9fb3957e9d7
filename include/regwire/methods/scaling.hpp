#pragma once

#include "regwire/core/matrix.hpp"

namespace regwire {

/// The scaling of expression before a NetREX fit or a PriorBoost score.
enum class Scaling {
  genes,    ///< Each gene gets mean 0 and variance 1.
  samples,  ///< Each sample is mapped to [0, 1], as in the original program.
  none,
};

/// @param expression genes x samples
[[nodiscard]] Matrix scale_expression(Matrix expression, Scaling scaling);

}  // namespace regwire
