#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

/// Removes from `name` its letter case, its Ensembl or RefSeq version, and the differences that R's
/// `make.names` would introduce.
[[nodiscard]] std::string normalise_name(std::string_view name);

struct NameMatch {
  std::vector<int> indices;  ///< For each query, its index among the candidates, or -1.
  Index match_count = 0;
  /// How many names matched only after normalisation, with an example. Empty if none did.
  std::string note;
};

/// Matches exactly, and then by `normalise_name` where exactly one name on each side has that form,
/// so that two names that differ only in case are never merged. Neither list may repeat a name.
[[nodiscard]] NameMatch match_names(const Names& queries, const Names& candidates);

/// Sorts `names`, and removes duplicates and the empty name.
[[nodiscard]] Names sort_unique_names(Names names);

/// The alphabetically first few names, for a message.
[[nodiscard]] std::string format_examples(const Names& names);

/// The probable reason why two lists of genes share few names, with the remedy.
[[nodiscard]] std::string explain_name_mismatch(const Names& first, const Names& second);

/// The names that a spreadsheet seems to have converted to dates or numbers, such as "1-Mar".
[[nodiscard]] Names find_date_converted_names(const Names& names);

}  // namespace regwire
