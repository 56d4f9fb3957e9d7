#include "io/text/header_names.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/ascii.hpp"
#include "io/messages.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

bool is_one_of(std::string_view word, Keywords keywords) {
  return std::ranges::contains(keywords, word);
}

std::string to_keyword(std::string_view name) {
  constexpr std::size_t max_prefix_length = 4;
  if (const std::size_t parenthesis = name.find(')');
      parenthesis < max_prefix_length && name.find_first_not_of("(0123456789") == parenthesis) {
    name.remove_prefix(parenthesis + 1);
  }
  std::string keyword = to_lower_case(name);
  std::erase_if(keyword, [](char c) { return !is_letter_or_digit(c); });
  return keyword;
}

Names split_words(std::string_view name) {
  Names words(1);
  char previous = ' ';
  for (const char c : name) {
    // Non-ASCII letters belong to their word.
    const bool is_word_character = is_letter_or_digit(c) || static_cast<signed char>(c) < 0;
    if (!is_word_character || (is_lower(previous) && is_upper(c))) words.emplace_back();
    if (is_word_character) words.back() += c;
    previous = c;
  }
  std::erase(words, "");
  for (std::string& word : words) word = to_lower_case(word);
  return words;
}

bool has_word(std::string_view name, Keywords keywords) {
  return std::ranges::any_of(split_words(name),
                             [&](const std::string& word) { return is_one_of(word, keywords); });
}

bool is_index_header(std::string_view name) {
  const std::string keyword = to_keyword(name);
  return keyword.starts_with("entrez") ||
         is_one_of(
             keyword,
             {"",         "id",        "ids",      "idref",      "name",     "names",    "gene",
              "genes",    "geneid",    "genename", "genesymbol", "symbol",   "probe",    "probeid",
              "feature",  "featureid", "orf",      "locus",      "locustag", "target",   "tf",
              "unnamed0", "index",     "rownames", "sample",     "samples",  "sampleid", "cell",
              "cellid",   "barcode",   "time",     "condition"});
}

bool is_annotation_header(std::string_view name) {
  const std::string keyword = to_keyword(name);
  return keyword.starts_with("entrez") ||
         is_one_of(
             keyword,
             {"chr",     "chrom",      "chromosome",      "seqnames",  "strand",      "length",
              "width",   "genelength", "effectivelength", "efflength", "description", "name",
              "id",      "gene",       "geneid",          "genename",  "genesymbol",  "symbol",
              "gweight", "gorder"});
}

bool is_total_label(std::string_view name) {
  // "SUM" and "sum" may be gene names.
  return name == "Sum" ||
         is_one_of(to_keyword(name), {"total", "totals", "grandtotal", "mean", "average"});
}

int resolve_column(const std::string& selector, const Names& header, int width,
                   std::string_view path) {
  if (const auto match = std::ranges::find(header, selector); match != header.end()) {
    return static_cast<int>(match - header.begin());
  }
  int number = 0;
  const char* const end = selector.data() + selector.size();
  if (std::from_chars(selector.data(), end, number).ptr == end && number >= 1 && number <= width) {
    return number - 1;
  }
  constexpr std::size_t max_example_count = 20;
  const auto examples = std::span(header).first(std::min(max_example_count, header.size()));
  throw InputError(fmt::format("{}: there is no column {}; expected a number from 1 to {}{}{}",
                               path, quote_for_message(selector), width,
                               examples.empty() ? "" : ", or one of: ", fmt::join(examples, ", ")));
}

}  // namespace regwire
