#include "core/hasher.hpp"

#include <xxhash.h>

namespace regwire {

Hasher& Hasher::add_bytes(std::string_view bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

}  // namespace regwire
