#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "regwire/core/diagnostics.hpp"
#include "regwire/io/network.hpp"

namespace regwire {

/// A mapping from names to their replacements, which is applied to every input.
class Aliases {
 public:
  /// The mapping is empty if `input` is unset.
  /// @throws InputError
  Aliases(const TableInput& input, Diagnostics& diagnostics);

  /// Returns the number of replaced names. Afterwards names may repeat.
  Index rename_all(Names& names) const;

  /// Also merges the edges that now join the same pair.
  Index rename_all(Network& network, ReadLog& log) const;

  /// The columns `name` and `alias`, sorted by name.
  [[nodiscard]] Table to_table() const;

 private:
  std::unordered_map<std::string, std::string> replacements_;
  std::unordered_map<std::string, std::string> normalised_replacements_;
  std::unordered_set<std::string> replacement_names_;
};

}  // namespace regwire
