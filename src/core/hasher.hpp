#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace regwire {

/// A non-cryptographic 64-bit hash (XXH3) of a sequence of values. Each value is hashed with the
/// previous result as its seed, so the boundaries between values are part of the hash.
class Hasher {
 public:
  Hasher& add_bytes(std::string_view bytes);

  Hasher& add_number(std::uint64_t number) { return add_array(&number, 1); }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Hasher& add_array(const Number* numbers, std::size_t count) {
    return add_bytes({reinterpret_cast<const char*>(numbers), count * sizeof(Number)});
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace regwire
