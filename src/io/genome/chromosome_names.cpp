#include "io/genome/chromosome_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/ascii.hpp"

namespace regwire {
namespace {

/// The forms of `name` that are compared at each distance.
std::array<std::string, 3> list_chromosome_forms(const std::string& name) {
  static constexpr std::array<std::string_view, 17> numerals{
      "i", "ii", "iii", "iv",   "v",   "vi", "vii", "viii", "ix",
      "x", "xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii"};
  std::string bare = to_lower_case(name);
  if (bare.starts_with("chr")) bare.erase(0, 3);
  if (bare.size() > 1 && bare.starts_with('0')) bare.erase(0, 1);
  if (bare == "m" || bare == "mito") bare = "mt";
  const auto* numeral = std::ranges::find(numerals, bare);
  return {name, bare,
          numeral == numerals.end() ? bare : std::to_string(numeral - numerals.begin() + 1)};
}

}  // namespace

ChromosomeMatcher::ChromosomeMatcher(const Names& names) {
  for (int index = 0; index < std::ssize(names); ++index) {
    for (int distance = 0; const std::string& form : list_chromosome_forms(names[index])) {
      const auto [entry, is_new] = indices_.try_emplace({distance++, form}, index);
      if (!is_new) entry->second = -1;
    }
  }
}

std::optional<ChromosomeMatcher::Match> ChromosomeMatcher::find(const std::string& name) const {
  const auto forms = list_chromosome_forms(name);
  for (int distance = 0; distance < std::ssize(forms); ++distance) {
    const auto entry = indices_.find({distance, forms[distance]});
    if (entry == indices_.end()) continue;
    // X is the numeral 10 only in a genome that has chromosome 9 or 11 as a Roman numeral.
    const bool is_roman_genome = indices_.contains({1, "ix"}) || indices_.contains({1, "xi"});
    const bool is_sex_chromosome = distance == 2 && forms[1] == "10" && !is_roman_genome;
    if (entry->second < 0 || is_sex_chromosome) return {};
    return Match{entry->second, distance};
  }
  return {};
}

}  // namespace regwire
