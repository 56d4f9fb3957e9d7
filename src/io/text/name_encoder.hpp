#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

/// A name with a fixed-size key. For a name of up to 16 bytes, the key and the length contain every
/// byte, so equal keys need no string comparison.
class HashedName {
 public:
  static constexpr std::size_t max_inline_length = 16;

  explicit HashedName(std::string_view name) : text(name) {
    // Two overlapping loads cover the name without reading past it.
    if (name.size() > max_inline_length) {
      head = std::hash<std::string_view>{}(name);
    } else if (name.size() >= sizeof(std::uint64_t)) {
      load_ends<std::uint64_t>();
    } else if (name.size() >= sizeof(std::uint32_t)) {
      load_ends<std::uint32_t>();
    } else if (name.size() >= sizeof(std::uint16_t)) {
      load_ends<std::uint16_t>();
    } else if (!name.empty()) {
      load_ends<std::uint8_t>();
    }
  }

  std::string_view text;
  std::uint64_t head = 0;
  std::uint64_t tail = 0;

 private:
  template <typename Word>
  void load_ends() {
    Word first = 0;
    Word last = 0;
    std::memcpy(&first, text.begin(), sizeof(Word));
    std::memcpy(&last, text.end() - sizeof(Word), sizeof(Word));
    head = first;
    tail = last;
  }
};

/// Assigns consecutive integer codes to distinct names, in order of first appearance.
/// Cache misses dominate the time to read a long edge list, so this is an open-addressing table
/// with the keys in its slots, which can be prefetched, unlike those of `std::unordered_map`.
class NameEncoder {
 public:
  /// Returns -1 if `name` has no code.
  [[nodiscard]] int find_code(const HashedName& name) const {
    for (std::size_t index = get_home_index(name);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      if (slot.code < 0) return -1;
      if (slot.head == name.head && slot.tail == name.tail && slot.length == name.text.size() &&
          (slot.length <= HashedName::max_inline_length || names_[slot.code] == name.text)) {
        return slot.code;
      }
    }
  }

  /// Loads what `find_code` reads first for `name` into the cache.
  void prefetch_slot(const HashedName& name) const {
    __builtin_prefetch(&slots_[get_home_index(name)]);
  }
  /// Returns the code of `name`, which must be new.
  int add_name(std::string name);
  /// Returns the code of `name`, and adds it if it is new.
  int encode_name(std::string_view name);
  /// Returns the names in order of their codes, and resets the encoder.
  [[nodiscard]] Names release_names();

 private:
  struct Slot {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::uint32_t length = 0;
    int code = -1;
  };
  static constexpr int initial_index_bits = 4;

  /// Multiplicative hashing with two large odd constants; the high bits are the best mixed.
  [[nodiscard]] std::size_t get_home_index(const HashedName& name) const {
    std::uint64_t hash = (name.head + name.text.size()) * 0x9E3779B97F4A7C15;
    hash = (hash ^ (hash >> 32) ^ name.tail) * 0xD6E8FEB86659FD93;
    return hash >> (64 - index_bits_);
  }
  void insert_slot(int code);

  Names names_;
  int index_bits_ = initial_index_bits;
  /// A probe that fails is a branch misprediction, so the load factor is at most 1/3.
  std::vector<Slot> slots_ = std::vector<Slot>(1 << initial_index_bits);
};

}  // namespace regwire
