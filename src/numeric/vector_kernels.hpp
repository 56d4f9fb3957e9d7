#pragma once

#include "regwire/core/matrix.hpp"

namespace regwire {

/// `sum += factor * row`, with the widest instructions of the machine. The products of sparse and
/// dense matrices come down to this loop.
void add_scaled(float* sum, float factor, const float* row, Index size);
void add_scaled(double* sum, double factor, const float* row, Index size);
void add_scaled(double* sum, double factor, const double* row, Index size);

}  // namespace regwire
