#include "numeric/vector_kernels.hpp"

#include "core/simd.hpp"

namespace regwire {

REGWIRE_VECTORISED void add_scaled(float* sum, float factor, const float* row, Index size) {
  for (Index index = 0; index < size; ++index) sum[index] += factor * row[index];
}

REGWIRE_VECTORISED void add_scaled(double* sum, double factor, const float* row, Index size) {
  for (Index index = 0; index < size; ++index) sum[index] += factor * row[index];
}

REGWIRE_VECTORISED void add_scaled(double* sum, double factor, const double* row, Index size) {
  for (Index index = 0; index < size; ++index) sum[index] += factor * row[index];
}

}  // namespace regwire
