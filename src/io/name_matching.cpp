#include "io/name_matching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/ascii.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

/// Whether R's `make.names` would replace `c` by a full stop.
bool is_punctuation(char c) {
  return static_cast<unsigned char>(c) < 0x80 && !is_letter_or_digit(c) && c != '_' && c != '.';
}

/// Elsewhere a final ".1" is part of the name, as in AC027237.1.
std::string_view strip_version(std::string_view lower) {
  const std::size_t point = lower.rfind('.');
  const bool has_versions = lower.starts_with("ens") || lower.starts_with("nm_") ||
                            lower.starts_with("nr_") || lower.starts_with("xm_");
  constexpr std::size_t min_id_length = 8;
  return has_versions && point != std::string_view::npos && point >= min_id_length &&
                 is_unsigned_integer(lower.substr(point + 1))
             ? lower.substr(0, point)
             : lower;
}

/// How two names with the same normalised form differ; empty if they are distinct names.
std::string_view describe_difference(std::string_view one, std::string_view other) {
  const std::string first = to_lower_case(one);
  const std::string second = to_lower_case(other);
  if (first == second) return "letter case";
  if (strip_version(first) == strip_version(second)) return "their versions";
  const bool one_is_from_r =
      std::ranges::none_of(one, is_punctuation) || std::ranges::none_of(other, is_punctuation);
  return one_is_from_r ? "the punctuation that R changes" : "";
}

/// Maps each normalised form to the index of its name, or to -1 if several names have it.
std::unordered_map<std::string, int> index_normalised_names(const Names& names) {
  std::unordered_map<std::string, int> indices(names.size());
  for (int index = 0; index < std::ssize(names); ++index) {
    const auto [entry, is_new] = indices.try_emplace(normalise_name(names[index]), index);
    if (!is_new) entry->second = -1;
  }
  return indices;
}

std::string_view classify_name(const std::string& name) {
  const std::string lower = to_lower_case(name);
  const auto digit_count = std::ranges::count_if(name, is_digit);
  if (is_unsigned_integer(name)) return "numbers, such as Entrez or probe ids";
  if (lower.starts_with("ens") && digit_count >= 9) return "Ensembl ids";
  if (lower.ends_with("_at") || lower.starts_with("ilmn_") || lower.starts_with("a_")) {
    return "microarray probes";
  }
  if (lower.size() >= 7 && lower[0] == 'y' && digit_count == 3 &&
      (lower[6] == 'w' || lower[6] == 'c')) {
    return "systematic yeast names";
  }
  return digit_count >= 4 ? "locus tags or database ids" : "gene symbols";
}

std::string_view find_majority_kind(const Names& names) {
  std::map<std::string_view, Index> counts{{"gene symbols", 0}};
  for (const std::string& name : names) ++counts[classify_name(name)];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

bool is_date(std::string_view name) {
  static constexpr std::array months{"feb", "mar", "apr", "sep", "oct", "nov", "dec"};
  const std::size_t dash = name.find_first_of("-/");
  if (dash == std::string_view::npos) return false;
  const auto is_month = [](std::string_view field) {
    return field.size() == 3 && std::ranges::count(months, to_lower_case(field)) > 0;
  };
  const std::string_view before = name.substr(0, dash);
  const std::string_view after = name.substr(dash + 1);
  const bool is_all_numbers = std::ranges::count(name, name[dash]) == 2 && name.size() >= 6 &&
                              name.find_first_not_of("0123456789-/: ") == std::string_view::npos;
  return is_all_numbers ||
         (is_unsigned_integer(before) && is_month(after.substr(0, after.find('-')))) ||
         (is_month(before) && is_unsigned_integer(after) && after.size() <= 2);
}

}  // namespace

std::string normalise_name(std::string_view name) {
  std::string normalised = to_lower_case(name);
  normalised.resize(strip_version(normalised).size());
  std::ranges::replace_if(normalised, is_punctuation, '.');
  if (normalised.size() > 1 && name[0] == 'X' && is_digit(normalised[1])) normalised.erase(0, 1);
  return normalised;
}

NameMatch match_names(const Names& queries, const Names& candidates) {
  NameMatch match;
  const NameIndex exact(candidates);
  for (const std::string& name : queries) {
    match.match_count += match.indices.emplace_back(exact.find(name)) >= 0 ? 1 : 0;
  }
  if (match.match_count == std::ssize(queries) || match.match_count == std::ssize(candidates))
    return match;

  const auto candidate_index = index_normalised_names(candidates);
  Index inexact_count = 0;
  int example = -1;
  for (const auto& [form, index] : index_normalised_names(queries)) {
    if (index < 0 || match.indices[index] >= 0) continue;
    const auto found = candidate_index.find(form);
    if (found == candidate_index.end() || found->second < 0 ||
        describe_difference(queries[index], candidates[found->second]).empty()) {
      continue;
    }
    match.indices[index] = found->second;
    ++inexact_count;
    if (example < 0 || queries[index] < queries[example]) example = index;
  }
  if (inexact_count == 0) return match;
  match.match_count += inexact_count;
  const std::string& candidate = candidates[match.indices[example]];
  match.note =
      fmt::format("{} matched by ignoring {}, such as {} with {}", inexact_count,
                  describe_difference(queries[example], candidate), queries[example], candidate);
  return match;
}

Names sort_unique_names(Names names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::erase(names, "");
  return names;
}

std::string format_examples(const Names& names) {
  constexpr std::size_t max_count = 4;
  constexpr std::size_t max_length = 60;
  Names first(std::min(max_count, names.size()));
  std::partial_sort_copy(names.begin(), names.end(), first.begin(), first.end());
  for (std::string& name : first) {
    // Cut between characters, so that the message stays valid UTF-8.
    std::size_t end = std::min(max_length, name.size());
    while (end < name.size() && (name[end] & 0xC0) == 0x80) ++end;
    name.resize(end);
  }
  return fmt::format("{}{}", fmt::join(first, ", "), names.size() > max_count ? ", ..." : "");
}

std::string explain_name_mismatch(const Names& first, const Names& second) {
  const std::string_view one = find_majority_kind(first);
  const std::string_view other = find_majority_kind(second);
  if (one != other) {
    return fmt::format(
        "The former look like {} and the latter like {}: set `aliases` to a table that pairs them",
        one, other);
  }
  return "They may be of different organisms or naming schemes: check both files, or set "
         "`aliases` to a table that pairs the names";
}

Names find_date_converted_names(const Names& names) {
  const auto numeric_count = std::ranges::count_if(names, is_unsigned_integer);
  // Among symbols, a few numbers from 36526 (the year 2000) to 54789 (2050) are dates as serials.
  const bool numbers_are_rare = 20 * numeric_count < std::ssize(names);
  Names converted;
  for (const std::string& name : names) {
    const bool is_serial = numbers_are_rare && name.size() == 5 && is_unsigned_integer(name) &&
                           name > "36525" && name < "54789";
    const bool is_exponent = !name.empty() && is_digit(name[0]) && name.contains("E+");
    if (is_serial || is_exponent || is_date(name)) converted.push_back(name);
  }
  return converted;
}

}  // namespace regwire
