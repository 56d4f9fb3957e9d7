#include "io/hdf5/lzf_filter.hpp"

#include <hdf5.h>
#include <lzf.h>

#include <algorithm>
#include <cstddef>
#include <limits>

namespace regwire {
namespace {

/// An `H5Z_func_t`: replaces `*buffer` with its decompressed bytes, and returns their number or 0.
std::size_t decode_lzf_chunk(unsigned flags, std::size_t parameter_count,
                             const unsigned* parameters, std::size_t compressed_size,
                             std::size_t* capacity, void** buffer) {
  constexpr std::size_t max_ratio = 88;  // A back-reference of 3 bytes yields at most 264.
  constexpr std::size_t chunk_size_parameter = 2;
  if ((flags & H5Z_FLAG_REVERSE) == 0 || compressed_size == 0) return 0;
  // h5py stores the chunk size, but understates it for variable-length strings.
  const std::size_t min_size =
      parameter_count > chunk_size_parameter ? parameters[chunk_size_parameter] : 0;
  const std::size_t max_size =
      std::min<std::size_t>(max_ratio * compressed_size, std::numeric_limits<unsigned>::max());
  for (std::size_t size = std::max(min_size, compressed_size); size / 2 < max_size; size *= 2) {
    void* const output = H5allocate_memory(size, false);
    if (output == nullptr) return 0;
    const std::size_t output_size =
        lzf_decompress(*buffer, compressed_size, output, std::min(size, max_size));
    if (output_size > 0 && output_size >= min_size) {
      H5free_memory(*buffer);
      *buffer = output;
      *capacity = size;
      return output_size;
    }
    H5free_memory(output);
  }
  return 0;
}

}  // namespace

void register_lzf_filter() {
  if (H5Zfilter_avail(lzf_filter_id) > 0) return;
  const H5Z_class2_t filter{.version = H5Z_CLASS_T_VERS,
                            .id = lzf_filter_id,
                            .encoder_present = 0,
                            .decoder_present = 1,
                            .name = "lzf",
                            .filter = decode_lzf_chunk};
  H5Zregister(&filter);
}

}  // namespace regwire
