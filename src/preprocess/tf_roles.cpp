#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/read_table.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// 1 for an activator, -1 for a repressor, 0 for a dual or unknown role.
std::optional<int> parse_role(const std::string& field) {
  const std::string role = to_lower_case(field);
  if (role.starts_with("activat") || role == "+" || role == "1" || role == "+1" || role == "1.0")
    return 1;
  if (role.starts_with("repress") || role.starts_with("inhibit") || role == "-" || role == "-1" ||
      role == "-1.0")
    return -1;
  for (const char* neutral : {"", "0", "0.0", "na", "?", "dual", "both", "unknown"}) {
    if (role == neutral) return 0;
  }
  return {};
}

/// Pairs of a TF and its role. A list without roles names repressors.
std::vector<std::pair<std::string, int>> read_roles(const TableInput& input, ReadLog& log) {
  Table table = read_table(input, log);
  if (table.columns.size() > 2 && table.columns.front().name.empty())
    table.columns.erase(table.columns.begin());
  std::vector<std::pair<std::string, int>> roles;
  if (table.columns.size() == 1) {
    log.notes.emplace_back("it has no column of roles, so every TF in it is a repressor");
    for (const std::string& tf : read_names(input, log)) roles.emplace_back(tf, -1);
    return roles;
  }
  const Column& tfs = table.columns.at(0);
  const Column& fields = table.columns.at(1);
  // Without a header, the first row was read as the column names.
  if (const auto role = parse_role(fields.name); role && !input.data)
    roles.emplace_back(tfs.name, *role);
  for (Index row = 0; row < table.rows(); ++row) {
    const auto role = parse_role(fields.text(row));
    if (!role) {
      throw InputError(fmt::format(
          "{}: the role of {} in `tf_roles` is '{}'; expected activator, repressor or unknown",
          input.path, tfs.text(row), fields.text(row)));
    }
    roles.emplace_back(tfs.text(row), *role);
  }
  return roles;
}

}  // namespace

std::vector<int> read_tf_roles(const TableInput& input, const Names& tfs, const Aliases& aliases,
                               Diagnostics& diagnostics) {
  if (!input.is_set()) return {};
  ReadLog log;
  const auto entries = read_roles(input, log);
  auto names = std::ranges::to<Names>(std::views::keys(entries));
  aliases.rename_all(names);
  std::map<std::string, int> role_of_name;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const int role = entries[index].second;
    if (role_of_name.try_emplace(names[index], role).first->second != role) {
      throw InputError(
          fmt::format("{}: `tf_roles` gives {} two different roles", input.path, names[index]));
    }
  }
  names = sort_unique_names(std::move(names));
  const NameMatch match = match_names(names, tfs);
  if (match.match_count == 0) {
    throw InputError(fmt::format("{}: none of the TFs in `tf_roles` ({}) is a TF of this run ({})",
                                 input.path, format_examples(names), format_examples(tfs)));
  }
  std::vector<int> roles(tfs.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (match.indices[index] >= 0) roles[match.indices[index]] = role_of_name[names[index]];
  }
  log.notes.push_back(
      fmt::format("{} of its {} names are TFs of this run", match.match_count, names.size()));
  diagnostics.log_input("tf_roles", input.path, log);
  return roles;
}

}  // namespace regwire
