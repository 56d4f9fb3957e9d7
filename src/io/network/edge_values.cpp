#include "io/network/edge_values.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/text/header_names.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

/// True if `values` could be the ranks of their own number of items, under any rule for ties.
bool has_rank_distribution(std::vector<double> values) {
  constexpr double min_distinct_count = 3;
  const auto count = static_cast<double>(values.size());
  if (count < min_distinct_count) return false;
  const auto [min_value, max_value] = std::ranges::minmax(values);
  const bool spans_rank_range = min_value >= 1 && std::abs(max_value - count) <= count / 2;
  if (!spans_rank_range) return false;
  std::ranges::sort(values);
  bool are_exact_ranks = true;
  double distinct_count = 0;
  for (auto tie = values.begin(); tie != values.end(); ++distinct_count) {
    const auto tie_end = std::upper_bound(tie, values.end(), *tie);
    are_exact_ranks &= *tie > static_cast<double>(tie - values.begin()) &&
                       *tie <= static_cast<double>(tie_end - values.begin()) &&
                       2 * *tie == std::round(2 * *tie);
    tie = tie_end;
  }
  if (are_exact_ranks && distinct_count >= min_distinct_count) return true;

  // Mean ranks, and rankings with rows removed, are only approximately uniform on [1, `count`].
  constexpr double min_count = 30;
  constexpr double max_relative_minimum = 0.1;
  constexpr double min_relative_median = 0.35;
  constexpr double max_relative_median = 0.75;
  const double median = values[values.size() / 2];
  return count >= min_count && distinct_count > count / 2 &&
         min_value < max_relative_minimum * count && median > min_relative_median * max_value &&
         median < max_relative_median * max_value;
}

}  // namespace

std::optional<int> parse_sign(std::string_view field) {
  if (is_one_of(field, {"+", "->", "-->"})) return 1;
  if (is_one_of(field, {"-", "\xE2\x88\x92", "-|", "--|"})) return -1;
  if (is_one_of(field, {"+-", "-+", "+/-", "-/+", "?", "+?", "-?"})) return 0;
  const std::string keyword = to_keyword(field);
  const auto has_prefix = [&](Keywords prefixes) {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return keyword.starts_with(prefix); });
  };
  if (has_prefix({"activat", "stimulat", "induc", "upregulat", "positive"}) || keyword == "up") {
    return 1;
  }
  if (has_prefix({"repress", "inhibit", "suppress", "downregulat", "negative"}) ||
      keyword == "down") {
    return -1;
  }
  if (is_one_of(keyword, {"unknown", "dual", "both", "regulates", "regulation", "pd", "pp", "binds",
                          "interacts", "interactswith", "controlsexpressionof"})) {
    return 0;
  }
  return std::nullopt;
}

std::optional<double> parse_grade(std::string_view field, bool has_regulondb_letters) {
  const std::string keyword = to_keyword(field);
  if (keyword.size() == 1 && !has_regulondb_letters && keyword[0] >= 'a' && keyword[0] <= 'e') {
    return 1.0 / (keyword[0] - 'a' + 1);
  }
  if (is_one_of(keyword, {"confirmed", "c", "high"})) return 1.0;
  if (is_one_of(keyword, {"strong", "s", "medium"})) return 2.0 / 3;
  if (is_one_of(keyword, {"weak", "w", "low"})) return 1.0 / 3;
  return std::nullopt;
}

std::optional<double> parse_number_or_boolean(std::string_view field) {
  if (const auto boolean = parse_boolean(field)) return *boolean;
  if (const auto number = parse_number<double>(field, {})) return number;
  return parse_number<double>(field, DecimalMark::comma);
}

ValueMeaning detect_value_meaning(const std::vector<double>& values, bool is_in_file_order) {
  constexpr std::size_t min_score_count = 20;  // Fewer values may descend by chance.
  std::vector<double> nonzero_values;
  std::ranges::copy_if(values, std::back_inserter(nonzero_values),
                       [](double value) { return std::isfinite(value) && value != 0; });
  if (!is_in_file_order || nonzero_values.empty() ||
      !std::ranges::is_sorted(nonzero_values, std::greater{})) {
    return has_rank_distribution(std::move(nonzero_values)) ? ValueMeaning::ranks
                                                            : ValueMeaning::weights;
  }
  // In a descending list, negative values at the end are low scores, unless all are 1 or -1.
  const bool are_signs =
      std::ranges::all_of(nonzero_values, [](double value) { return std::abs(value) == 1; });
  return nonzero_values.back() < 0 && !are_signs && nonzero_values.size() >= min_score_count
             ? ValueMeaning::scores
             : ValueMeaning::weights;
}

std::string_view describe_value_meaning(ValueMeaning meaning) {
  switch (meaning) {
    case ValueMeaning::weights: return "weights";
    case ValueMeaning::scores: return "scores (larger is better)";
    case ValueMeaning::ranks: return "ranks (1 is best)";
    case ValueMeaning::p_values: return "p-values (smaller is better)";
  }
  std::unreachable();
}

}  // namespace regwire
