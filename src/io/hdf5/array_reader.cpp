#include "io/hdf5/array_reader.hpp"

#include <libdeflate.h>
#include <lzf.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include <fmt/format.h>

#include "io/file_content.hpp"
#include "io/hdf5/lzf_filter.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

bool decompress_zlib(std::string_view input, std::span<char> output) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  return libdeflate_zlib_decompress(decompressor.get(), input.data(), input.size(), output.data(),
                                    output.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

/// The shuffle filter stores the first byte of every element, then the second, and so on.
template <std::size_t ElementSize>
void interleave_bytes(const char* __restrict input, char* __restrict output, std::size_t size) {
  const std::size_t count = size / ElementSize;
  for (std::size_t element = 0; element < count; ++element) {
    for (std::size_t byte = 0; byte < ElementSize; ++byte) {
      output[element * ElementSize + byte] = input[byte * count + element];
    }
  }
}

/// A constant element size lets the compiler vectorise the loop.
bool unshuffle_bytes(std::string_view input, std::span<char> output, std::size_t element_size) {
  if (input.size() != output.size()) return false;
  switch (element_size) {
    case 1: interleave_bytes<1>(input.begin(), output.data(), output.size()); return true;
    case 2: interleave_bytes<2>(input.begin(), output.data(), output.size()); return true;
    case 4: interleave_bytes<4>(input.begin(), output.data(), output.size()); return true;
    case 8: interleave_bytes<8>(input.begin(), output.data(), output.size()); return true;
    default: return false;
  }
}

herr_t read_raw_chunk(hid_t dataset, hsize_t offset, std::uint32_t& skipped_filters,
                      std::span<char> output) {
#if H5_VERS_MAJOR >= 2
  std::size_t size = output.size();
  return H5Dread_chunk2(dataset, H5P_DEFAULT, &offset, &skipped_filters, output.data(), &size);
#else
  return H5Dread_chunk(dataset, H5P_DEFAULT, &offset, &skipped_filters, output.data());
#endif
}

template <typename Number>
hid_t get_native_type() {
  return std::is_same_v<Number, float> ? H5T_NATIVE_FLOAT : H5T_NATIVE_INT;
}

}  // namespace

ArrayReader::ArrayReader(Hdf5Node dataset) : dataset_(std::move(dataset)) {
  constexpr hsize_t max_chunk_length = 1 << 26;
  const Hdf5Lock lock;
  length_ = dataset_.get_length();
  const Hdf5Id type(dataset_.check_status(H5Dget_type(dataset_.id())));
  element_size_ = H5Tget_size(type);
  has_floats_ = H5Tequal(type, H5T_NATIVE_FLOAT) > 0;
  has_ints_ = H5Tequal(type, H5T_NATIVE_INT) > 0;
  const Hdf5Id properties(dataset_.check_status(H5Dget_create_plist(dataset_.id())));
  hsize_t chunk_length = 0;
  if (H5Pget_layout(properties) != H5D_CHUNKED || H5Pget_chunk(properties, 1, &chunk_length) != 1)
    return;
  chunk_length_ = std::max<Index>(1, static_cast<Index>(chunk_length));
  is_decodable_ = chunk_length <= max_chunk_length && element_size_ <= sizeof(double) &&
                  std::has_single_bit(element_size_) &&
                  (H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT);
  for (int index = 0; index < H5Pget_nfilters(properties); ++index) {
    switch (H5Pget_filter2(properties, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr)) {
      case H5Z_FILTER_SHUFFLE: filters_.push_back(Filter::shuffle); break;
      case H5Z_FILTER_DEFLATE: filters_.push_back(Filter::deflate); break;
      case lzf_filter_id: filters_.push_back(Filter::lzf); break;
      default: is_decodable_ = false;
    }
  }
  // Only the last filter may change the size, so that every step decodes to a whole chunk.
  for (std::size_t index = 0; index + 1 < filters_.size(); ++index) {
    is_decodable_ &= filters_[index] == Filter::shuffle;
  }
}

Index ArrayReader::align_to_chunks(Index length) const {
  return std::max<Index>(1, length / chunk_length_) * chunk_length_;
}

bool ArrayReader::decode_chunk(Index first, std::span<char> output) const {
  const auto check_decoded = [&](bool is_valid) {
    if (is_valid) return;
    throw InputError(
        fmt::format("'{}' is corrupt: cannot decode the chunk at element {}", name(), first));
  };
  const auto offset = static_cast<hsize_t>(first);
  ByteBuffer input;
  std::uint32_t skipped_filters = 0;
  {
    const Hdf5Lock lock;
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset_.id(), &offset, &size) < 0 || size == 0) return false;
    // No filter doubles the size of its input, apart from a short header.
    constexpr std::size_t max_header_size = 1024;
    check_decoded(filters_.empty() ? size == output.size()
                                   : size <= 2 * output.size() + max_header_size);
    if (!filters_.empty()) input.resize(size);
    dataset_.check_status(
        read_raw_chunk(dataset_.id(), offset, skipped_filters,
                       filters_.empty() ? output : std::span(input.data(), size)));
  }
  for (Index index = std::ssize(filters_) - 1; index >= 0; --index) {
    ByteBuffer intermediate;
    if (index > 0) intermediate.resize(output.size());
    const std::span<char> decoded =
        index > 0 ? std::span(intermediate.data(), output.size()) : output;
    if ((skipped_filters >> index & 1) != 0) {
      check_decoded(input.size() == decoded.size());
      std::ranges::copy(input.view(), decoded.begin());
    } else if (filters_[index] == Filter::shuffle) {
      check_decoded(unshuffle_bytes(input.view(), decoded, element_size_));
    } else if (filters_[index] == Filter::deflate) {
      check_decoded(decompress_zlib(input.view(), decoded));
    } else {
      check_decoded(lzf_decompress(input.data(), input.size(), decoded.data(), decoded.size()) ==
                    decoded.size());
    }
    input = std::move(intermediate);
  }
  return true;
}

template <typename Number>
void ArrayReader::read_numbers(Index first, std::span<Number> output) const {
  const bool needs_conversion = !(std::is_same_v<Number, float> ? has_floats_ : has_ints_);
  const std::size_t chunk_size = chunk_length_ * element_size_;
  ByteBuffer buffer;
  while (!output.empty()) {
    const Index offset = first % chunk_length_;
    const Index count =
        is_decodable_ ? std::min(chunk_length_ - offset, std::ssize(output)) : std::ssize(output);
    const bool is_direct = count == chunk_length_ && !needs_conversion;
    if (is_decodable_ && !is_direct)
      buffer.resize(std::max(chunk_size, chunk_length_ * sizeof(Number)));
    char* const chunk = is_direct ? reinterpret_cast<char*>(output.data()) : buffer.data();
    if (!is_decodable_ || !decode_chunk(first - offset, {chunk, chunk_size})) {
      const Hdf5Lock lock;
      dataset_.read_hyperslab({first}, {count}, get_native_type<Number>(), output.data());
    } else if (!is_direct) {
      if (needs_conversion) {
        const Hdf5Lock lock;
        dataset_.check_status(H5Tconvert(Hdf5Id(H5Dget_type(dataset_.id())),
                                         get_native_type<Number>(), offset + count, chunk, nullptr,
                                         H5P_DEFAULT));
      }
      std::memcpy(output.data(), chunk + offset * sizeof(Number), count * sizeof(Number));
    }
    first += count;
    output = output.subspan(count);
  }
}

void ArrayReader::read_range(Index first, std::span<float> output) const {
  read_numbers(first, output);
}

void ArrayReader::read_range(Index first, std::span<int> output) const {
  read_numbers(first, output);
}

}  // namespace regwire
