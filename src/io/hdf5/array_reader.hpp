#pragma once

#include <span>
#include <vector>

#include "io/hdf5/hdf5_file.hpp"

namespace regwire {

/// Reads ranges of a one-dimensional numeric dataset from any thread. The library decompresses
/// under its lock and copies each chunk through a cache, so this class takes only the raw chunks
/// from it, and decodes gzip, LZF and shuffle itself.
class ArrayReader {
 public:
  explicit ArrayReader(Hdf5Node dataset);

  [[nodiscard]] const std::string& name() const { return dataset_.name(); }
  [[nodiscard]] Index length() const { return length_; }
  /// Rounds `length` to a positive number of whole chunks, so that none is decoded twice.
  [[nodiscard]] Index align_to_chunks(Index length) const;

  /// Fills `output` from the element `first` on. Out-of-range numbers saturate.
  /// @throws InputError if the data are corrupt
  void read_range(Index first, std::span<float> output) const;
  void read_range(Index first, std::span<int> output) const;

 private:
  enum class Filter { shuffle, deflate, lzf };

  template <typename Number>
  void read_numbers(Index first, std::span<Number> output) const;
  /// Fills `output` with the chunk that starts at the element `first`, in the stored type.
  /// @returns false if the chunk was never written
  [[nodiscard]] bool decode_chunk(Index first, std::span<char> output) const;

  Hdf5Node dataset_;
  Index length_ = 0;
  Index chunk_length_ = 1;
  std::size_t element_size_ = 0;
  bool is_decodable_ = false;  ///< False leaves the decoding to the library.
  bool has_floats_ = false;    ///< Whether the stored type is the native `float`.
  bool has_ints_ = false;
  std::vector<Filter> filters_;  ///< In the order in which the writer applied them.
};

}  // namespace regwire
