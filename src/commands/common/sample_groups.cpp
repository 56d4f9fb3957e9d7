#include "commands/common/sample_groups.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <set>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "core/ascii.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr std::size_t max_group_count = 200;

Names list_annotation_names(const Dataset& data) {
  if (data.sample_annotations.columns.empty()) {
    throw UsageError("`groups` is required: a table with a row for each sample and its group");
  }
  Names names;
  for (const Column& column : data.sample_annotations.columns) names.push_back(column.name);
  return names;
}

/// The index in `names` of the first of `queries` that occurs in any letter case, or -1.
int find_first_match(const Names& names, std::initializer_list<const char*> queries) {
  for (const char* query : queries) {
    if (const int index = find_name_ignoring_case(names, query); index >= 0) return index;
  }
  return -1;
}

/// The lower-case words of `name`, split at punctuation and before a capital: "siControl_24h".
Names split_words(std::string_view name) {
  Names words{""};
  char previous = 0;
  for (const char character : name) {
    const bool is_in_word = is_letter_or_digit(character);
    if (!is_in_word || (is_lower(previous) && is_upper(character))) words.emplace_back();
    if (is_in_word) words.back() += to_lower_case({&character, 1});
    previous = character;
  }
  std::erase(words, "");
  return words;
}

/// Greater for a likelier control: whether the whole of `name` is a control word, how many it
/// contains, and the negated rank of the first in `control_words`.
std::tuple<bool, int, Index> score_control_name(const std::string& name) {
  // In order of precedence. Digits belong to a word, so that the gene WT1 is not "wt".
  static constexpr auto control_words = std::to_array<std::string_view>(
      {"control",      "ctrl",         "wt",         "wildtype", "untreated", "vehicle",
       "mock",         "normal",       "healthy",    "dmso",     "ctl",       "veh",
       "unstimulated", "unstim",       "uninfected", "scramble", "scrambled", "scr",
       "ntc",          "nontargeting", "sham",       "placebo",  "parental",  "baseline"});
  Names words;
  for (const std::string& word : split_words(name)) {
    const bool continues_word = !words.empty() && (words.back() == "non" || words.back() == "not" ||
                                                   words.back() == "wild");
    (continues_word ? words.back() : words.emplace_back()) += word;
  }
  int match_count = 0;
  Index best_rank = std::ssize(control_words);
  for (const std::string& word : words) {
    // The first two words are distinctive enough to have a prefix or suffix: "shctrl", "control2".
    const bool is_affixed =
        !word.starts_with("no") && (word.contains("control") || word.contains("ctrl"));
    Index rank = std::ranges::find(control_words, word) - control_words.begin();
    if (rank == std::ssize(control_words)) {
      if (!is_affixed) continue;
      rank = 1;
    }
    ++match_count;
    best_rank = std::min(best_rank, rank);
  }
  return {match_count > 0 && words.size() == 1, match_count, -best_rank};
}

/// The first of the likeliest controls.
int find_default_reference(const Names& groups) {
  return static_cast<int>(std::ranges::max_element(groups, {}, score_control_name) -
                          groups.begin());
}

void warn_of_case_variants(const Names& groups, Diagnostics& diagnostics) {
  std::set<std::string> lower_case_names;
  for (const std::string& name : groups) {
    if (lower_case_names.insert(to_lower_case(name)).second) continue;
    diagnostics.warnings.push_back(fmt::format(
        "The group '{}' differs from another only in letter case; they are two groups.", name));
    return;
  }
}

}  // namespace

const Column& get_annotation(const Dataset& data, const std::string& name) {
  const int index = find_name_ignoring_case(list_annotation_names(data), name);
  return index >= 0 ? data.sample_annotations.columns[index] : data.sample_annotations.at(name);
}

const Column& get_group_column(const Dataset& data, const std::string& name,
                               std::span<const Column* const> excluded) {
  if (!name.empty()) return get_annotation(data, name);
  const Names all_names = list_annotation_names(data);
  Names candidates;
  for (const Column& column : data.sample_annotations.columns) {
    if (column.name != "sample" && !std::ranges::contains(excluded, &column)) {
      candidates.push_back(column.name);
    }
  }
  const int index = candidates.size() == 1
                        ? 0
                        : find_first_match(candidates, {"group", "condition", "treatment"});
  if (index >= 0) return data.sample_annotations.at(candidates[index]);
  throw UsageError(fmt::format("`column` is required to select the groups; expected one of {}",
                               format_name_list(all_names, max_choices_in_message)));
}

std::vector<int> select_annotated_samples(const LoadedRun& loaded,
                                          const std::vector<const Column*>& columns,
                                          Diagnostics& diagnostics) {
  std::vector<int> samples;
  std::vector<DroppedItem> dropped;
  for (int sample = 0; sample < std::ssize(loaded.activity_columns); ++sample) {
    const auto incomplete_column = std::ranges::find_if(columns, [&](const Column* column) {
      const std::string value = column->text(sample);
      return value.empty() || value == "NA";
    });
    const std::string& name = loaded.data().samples[sample];
    if (loaded.activity_columns[sample] < 0) {
      dropped.push_back({"sample", name, "", "is not in the run"});
    } else if (incomplete_column != columns.end()) {
      dropped.push_back({"sample", name, "", fmt::format("has no {}", (*incomplete_column)->name)});
    } else {
      samples.push_back(sample);
    }
  }
  if (!dropped.empty()) {
    diagnostics.warnings.push_back(fmt::format("Dropped {} samples; the first, {}, {}.",
                                               dropped.size(), dropped[0].name, dropped[0].reason));
  }
  diagnostics.add_dropped(std::move(dropped));
  return samples;
}

TextColumn encode_levels(const Column& column, const std::vector<int>& samples) {
  std::set<std::string> levels;
  for (const int sample : samples) levels.insert(column.text(sample));
  TextColumn encoded{{levels.begin(), levels.end()}, {}};
  const NameIndex level_index(encoded.levels);
  for (const int sample : samples) encoded.codes.push_back(level_index.find(column.text(sample)));
  return encoded;
}

TextColumn encode_groups(const Column& column, const std::vector<int>& samples,
                         const std::string& reference, Diagnostics& diagnostics) {
  TextColumn groups = encode_levels(column, samples);
  Names& names = groups.levels;
  if (names.size() < 2 || names.size() > max_group_count) {
    throw InputError(
        fmt::format("a comparison needs 2 to {} groups, but the column '{}' has {} ({})",
                    max_group_count, column.name, names.size(), format_name_list(names)));
  }
  warn_of_case_variants(names, diagnostics);
  const int reference_code =
      reference.empty() ? find_default_reference(names) : find_name_ignoring_case(names, reference);
  if (reference_code < 0) {
    throw InputError(fmt::format("`reference` ('{}') is not a group; expected one of {}", reference,
                                 format_name_list(names, max_choices_in_message)));
  }
  std::rotate(names.begin(), names.begin() + reference_code, names.begin() + reference_code + 1);
  for (int& code : groups.codes) {
    if (code <= reference_code) code = (code + 1) % (reference_code + 1);
  }
  return groups;
}

}  // namespace regwire
