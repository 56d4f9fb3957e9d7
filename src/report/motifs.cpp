#include "report/motifs.hpp"

#include <cmath>

#include "report/result_access.hpp"

namespace regwire::reporting {

std::vector<double> compute_information_content(const Table& motifs) {
  constexpr double max_bits = 2;
  std::vector<double> bits(motifs.rows(), max_bits);
  for (const char* base : {"A", "C", "G", "T"}) {
    const std::vector<double> frequencies = get_numbers(motifs, base);
    for (Index row = 0; row < motifs.rows(); ++row) {
      if (frequencies[row] > 0) bits[row] += frequencies[row] * std::log2(frequencies[row]);
    }
  }
  return bits;
}

}  // namespace regwire::reporting
