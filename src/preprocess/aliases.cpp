#include "preprocess/aliases.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using AliasMap = std::unordered_map<std::string, std::string>;

/// A name with conflicting replacements is mapped to the empty string.
void add_pair(AliasMap& aliases, const std::string& old_name, const std::string& new_name) {
  const auto [entry, is_new] = aliases.try_emplace(old_name, new_name);
  if (!is_new && entry->second != new_name) entry->second.clear();
}

AliasMap make_alias_map(const Column& from, const Column& to, bool header_is_row) {
  AliasMap aliases;
  for (Index row = header_is_row ? -1 : 0; row < from.size(); ++row) {
    const std::string old_name = row < 0 ? from.name : from.text(row);
    const std::string new_name = row < 0 ? to.name : to.text(row);
    // Annotation files mark a probe without a gene in these ways.
    const auto is_name = [](const std::string& name) {
      return !name.empty() && name != "NA" && name != "---";
    };
    if (is_name(old_name) && is_name(new_name)) add_pair(aliases, old_name, new_name);
  }
  return aliases;
}

Names find_ambiguous_names(const AliasMap& aliases) {
  Names names;
  for (const auto& [old_name, new_name] : aliases) {
    if (new_name.empty()) names.push_back(old_name);
  }
  return names;
}

}  // namespace

Aliases::Aliases(const TableInput& input, Diagnostics& diagnostics) {
  if (!input.is_set()) return;
  ReadLog log;
  const Table table = read_table(input, log);
  const std::size_t first = table.columns.size() > 2 && table.columns[0].name.empty() ? 1 : 0;
  if (table.columns.size() < 2) {
    throw InputError(
        fmt::format("{}: `aliases` needs two columns: a name and its replacement", input.path));
  }
  // A header that is read as a row renames nothing, so header detection is unnecessary.
  replacements_ = make_alias_map(table.columns[first], table.columns[first + 1], !input.data);
  Names ambiguous = find_ambiguous_names(replacements_);
  if (!ambiguous.empty()) {
    AliasMap reversed = make_alias_map(table.columns[first + 1], table.columns[first], !input.data);
    if (Names others = find_ambiguous_names(reversed); 2 * others.size() < ambiguous.size()) {
      replacements_ = std::move(reversed);
      ambiguous = std::move(others);
      log.notes.emplace_back(
          "its second column is mapped to its first, since only that direction is many-to-one");
    }
  }
  if (!ambiguous.empty()) {
    log.warnings.push_back(fmt::format("{} names have several aliases, and are not replaced: {}",
                                       ambiguous.size(), format_examples(ambiguous)));
  }
  for (const auto& [old_name, new_name] : replacements_) {
    replacement_names_.insert(new_name);
    const std::string normalised = normalise_name(old_name);
    if (normalised.starts_with("ens")) add_pair(normalised_replacements_, normalised, new_name);
  }
  diagnostics.log_input("aliases", input.path, log);
}

Index Aliases::rename_all(Names& names) const {
  if (replacements_.empty()) return 0;
  // A name that occurs in both columns is replaced only if `names` mainly uses the first scheme.
  const bool is_old_scheme =
      std::ranges::count_if(names, [&](const auto& name) { return replacements_.contains(name); }) >
      std::ranges::count_if(names,
                            [&](const auto& name) { return replacement_names_.contains(name); });
  Index renamed_count = 0;
  for (std::string& name : names) {
    if (!is_old_scheme && replacement_names_.contains(name)) continue;
    const std::string* alias = nullptr;
    if (const auto exact = replacements_.find(name); exact != replacements_.end()) {
      alias = &exact->second;
    } else if (const auto normalised = normalised_replacements_.find(normalise_name(name));
               normalised != normalised_replacements_.end()) {
      alias = &normalised->second;
    }
    if (alias == nullptr || alias->empty() || *alias == name) continue;
    name = *alias;
    ++renamed_count;
  }
  return renamed_count;
}

Table Aliases::to_table() const {
  Names names;
  Names aliases;
  for (const auto& [name, alias] : std::map(std::from_range, replacements_)) {
    if (alias.empty()) continue;
    names.push_back(name);
    aliases.push_back(alias);
  }
  return Table().add("name", names).add("alias", aliases);
}

Index Aliases::rename_all(Network& network, ReadLog& log) const {
  const Index renamed_count = rename_all(network.sources) + rename_all(network.targets);
  if (renamed_count > 0) merge_equal_names(network, log);
  return renamed_count;
}

}  // namespace regwire
