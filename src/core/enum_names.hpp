#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// The user-visible name of each value of an enumeration, for options and for `run.json`.
template <typename Enum>
class EnumNames {
 public:
  struct Entry {
    Enum value;
    std::string name;
  };

  EnumNames(std::initializer_list<Entry> entries) : entries_(entries) {}
  explicit EnumNames(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// @throws std::out_of_range if `value` has no entry
  [[nodiscard]] const std::string& get_name(Enum value) const {
    return entries_.at(std::ranges::find(entries_, value, &Entry::value) - entries_.begin()).name;
  }

  [[nodiscard]] std::optional<Enum> find_value(std::string_view name) const {
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    return entry == entries_.end() ? std::nullopt : std::optional(entry->value);
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace regwire
