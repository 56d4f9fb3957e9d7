#pragma once

#include <map>
#include <optional>
#include <string>

#include "regwire/core/types.hpp"

namespace regwire {

/// Matches chromosome names across the conventions "chr1", "1" and "I".
class ChromosomeMatcher {
 public:
  struct Match {
    int index = 0;
    /// 0 for equal names, 1 if the prefix or the case differs, and 2 if the numerals do.
    int distance = 0;
  };

  explicit ChromosomeMatcher(const Names& names);

  /// The closest of the names, or nothing if none or several are that close.
  [[nodiscard]] std::optional<Match> find(const std::string& name) const;

 private:
  /// By distance and normalised name; -1 if several names have that form.
  std::map<std::pair<int, std::string>, int> indices_;
};

}  // namespace regwire
