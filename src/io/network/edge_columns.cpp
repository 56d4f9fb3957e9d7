#include "io/network/edge_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/inapplicable_options.hpp"
#include "io/network/edge_values.hpp"
#include "io/network/sequence_files.hpp"
#include "io/text/header_names.hpp"
#include "io/text/numbers.hpp"
#include "io/text/table_bounds.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

// Each list is in order of preference. Beside "TF", "source" is the database of an edge.
// clang-format off
constexpr Keywords source_keywords{
    "sourcegenesymbol", "regulatorname", "tf", "regulator", "tfname", "tfsymbol", "tfgene",
    "nametf", "transcriptionfactor", "regulatorygene", "regulatorgene", "sourcegene", "sourcenode",
    "source", "from", "tfs", "regulators", "tfid", "factor", "gene1", "node1",
    "motifid", "patternname"};
constexpr Keywords target_keywords{
    "targetgenesymbol", "regulatedname", "target", "targetgene", "targetname", "targetsymbol",
    "nametarget", "regulatedgene", "regulatedgenename", "targetnode", "to", "targets", "targetid",
    "tg", "gene", "genes", "genename", "genesymbol", "geneid", "gene2", "node2",
    "sequencename"};
// clang-format on
/// Words of a longer header.
constexpr Keywords source_words{"tf", "regulator"};
constexpr Keywords target_words{"target", "regulated"};
constexpr Keywords weight_keywords{"weight",   "weights", "edgeweight",  "coefficient", "coef",
                                   "coefmean", "beta",    "correlation", "strength"};
constexpr Keywords sign_keywords{"sign", "mor", "tfmode", "modeofregulation"};
/// These are signs only if the values are.
constexpr Keywords effect_keywords{"effect", "regulation", "mode",        "direction",
                                   "type",   "function",   "interaction", "relation"};
constexpr Keywords score_keywords{
    "score",      "likelihood",      "importance",         "probability",
    "confidence", "confidencelevel", "combinedconfidences"};
constexpr Keywords rank_keywords{"rank"};
constexpr Keywords p_value_keywords{"pvalue",         "pval",   "p",  "padj",
                                    "adjustedpvalue", "qvalue", "fdr"};

/// Returns the column whose header is earliest in `keywords`, or -1.
int find_keyword_column(const Names& header, Keywords keywords) {
  Names header_keywords;
  for (const std::string& name : header) header_keywords.push_back(to_keyword(name));
  for (const std::string_view keyword : keywords) {
    const auto match = std::ranges::find(header_keywords, keyword);
    if (match != header_keywords.end()) return static_cast<int>(match - header_keywords.begin());
  }
  return -1;
}

bool is_sign_field(std::string_view field) { return parse_sign(field).has_value(); }

bool is_flag_field(std::string_view field) {
  const std::optional<double> value = parse_number<double>(field, {});
  return parse_boolean(field) || value == 0 || value == 1 || value == -1;
}

/// True for names such as "regulator.values" and "target.values". A simulated edge may have such
/// names too, so a third name that is no value must confirm it.
bool has_compound_header(const Names& fields) {
  const auto find_field = [&](Keywords words) {
    return std::ranges::find_if(fields, [&](const std::string& field) {
      return has_word(field, words) && std::ranges::none_of(field, is_digit);
    });
  };
  const auto source = find_field(source_words);
  const auto target = find_field(target_words);
  return fields.size() > 2 && source != fields.end() && target != fields.end() &&
         source != target && std::ranges::none_of(fields, [](const std::string& field) {
           return is_number(field) || is_sign_field(field);
         });
}

class EdgeColumnFinder {
 public:
  EdgeColumnFinder(const Names& header, RowSpan head, const NetworkContext& context)
      : header_(header),
        head_(head),
        context_(context),
        options_(context.options),
        width_(header.empty() ? compute_median_width(head) : static_cast<int>(header.size())) {}

  EdgeColumns find_columns() {
    find_source_and_target();
    check_targets_are_not_regions(head_, columns_.target, context_);
    find_sign();
    find_named_value();
    if (columns_.value < 0 && options_.confidence_column.empty()) find_unnamed_value();
    if (columns_.weight < 0 && columns_.sign < 0 && columns_.stimulation < 0 &&
        options_.sign_column.empty()) {
      columns_.weight = find_correlation_column();
    }
    if (columns_.value < 0 && options_.confidence_column.empty()) find_value_by_words();
    reject_option(options_.orientation.has_value(), context_.get_option_name("orientation"),
                  "an edge list");
    reject_option(options_.values && (columns_.value < 0 || has_majority(columns_.value, is_text)),
                  context_.get_option_name("values"), "an edge list without a column of numbers");
    if (options_.values) columns_.meaning = options_.values;
    if (columns_.value < 0) return columns_;
    columns_.is_value_a_grade = has_majority(columns_.value, is_text);
    if (columns_.weight == columns_.value) columns_.weight = -1;
    columns_.has_ranks = find_keyword_column(header_, rank_keywords) >= 0;
    return columns_;
  }

 private:
  /// True if more than half of the non-missing fields of `column` satisfy `predicate`.
  template <typename Predicate>
  [[nodiscard]] bool has_majority(int column, const Predicate& predicate) const {
    int margin = 0;
    for (const Row& row : head_) {
      if (!is_missing(row[column])) margin += predicate(row[column]) ? 1 : -1;
    }
    return margin > 0;
  }

  [[nodiscard]] std::string_view get_name(int column) const {
    return header_.empty() ? std::string_view() : std::string_view(header_[column]);
  }

  [[nodiscard]] bool is_unassigned(int column) const {
    return column >= 0 && column != columns_.source && column != columns_.target &&
           column != columns_.sign;
  }

  /// Returns -1 if `selector` is empty or "none".
  [[nodiscard]] int resolve_selector(const std::string& selector) const {
    if (selector.empty() || selector == "none") return -1;
    return resolve_column(selector, header_, width_, context_.path);
  }

  [[nodiscard]] int find_unassigned_column(Keywords keywords) const {
    const int column = find_keyword_column(header_, keywords);
    return is_unassigned(column) ? column : -1;
  }

  /// Returns the first unassigned column that is neither empty nor a row-number index.
  [[nodiscard]] int find_first_name_column() const {
    for (int column = 0; column < width_; ++column) {
      const bool has_row_numbers = column == 0 && width_ > 2 && !header_.empty() &&
                                   is_one_of(to_keyword(header_[0]), {"", "unnamed0"}) &&
                                   has_majority(0, is_number);
      // As in "TF regulates GENE".
      const bool is_relation = width_ > 2 && column > 0 && has_majority(column, is_sign_field);
      if (is_unassigned(column) && !is_column_empty(head_, column) && !has_row_numbers &&
          !is_relation)
        return column;
    }
    throw InputError(fmt::format(
        "{}: a network needs a column of regulators and one of targets, but this has only one{}",
        context_.path, head_.empty() ? "" : ", as in " + quote_for_message(head_.front()[0])));
  }

  /// Among the columns whose header has one of `words`, prefers measured genes and then symbols.
  [[nodiscard]] int find_name_column_by_words(Keywords words) const {
    int best_column = -1;
    std::pair<double, bool> best_evidence;
    for (int column = 0; column < width_; ++column) {
      if (!is_unassigned(column) || !has_word(get_name(column), words)) continue;
      const std::pair evidence(context_.compute_measured_fraction(head_, column),
                               has_word(get_name(column), {"name", "symbol"}));
      const bool has_names = has_majority(column, is_text) || has_word(get_name(column), {"id"});
      if (has_names && (best_column < 0 || evidence > best_evidence)) {
        best_column = column;
        best_evidence = evidence;
      }
    }
    return best_column;
  }

  void find_source_and_target() {
    columns_.source = resolve_selector(options_.source_column);
    columns_.target = resolve_selector(options_.target_column);
    if (columns_.source >= 0 && columns_.source == columns_.target) {
      throw UsageError(fmt::format("`{}` and `{}` must differ, but both select {}",
                                   context_.get_column_option_name("source"),
                                   context_.get_column_option_name("target"),
                                   format_column_label(columns_.source, header_)));
    }
    if (columns_.source < 0) columns_.source = find_unassigned_column(source_keywords);
    // FIMO has the TF's name beside the motif's id, if the motif file has it.
    if (const int column = find_unassigned_column({"motifaltid"});
        column >= 0 && options_.source_column.empty() &&
        to_keyword(get_name(std::max(0, columns_.source))) == "motifid" &&
        has_majority(column, is_text)) {
      columns_.source = column;
    }
    if (columns_.target < 0) columns_.target = find_unassigned_column(target_keywords);
    if (columns_.source < 0) columns_.source = find_name_column_by_words(source_words);
    if (options_.target_column.empty()) {
      // A database may give the targets in several naming schemes.
      const int column = find_name_column_by_words(target_words);
      if (columns_.target < 0 ||
          (column >= 0 && context_.compute_measured_fraction(head_, columns_.target) == 0 &&
           context_.compute_measured_fraction(head_, column) > 0.5)) {
        columns_.target = column;
      }
    }
    columns_.direction_stated = columns_.source >= 0 || columns_.target >= 0;
    if (columns_.source < 0) columns_.source = find_first_name_column();
    if (columns_.target < 0) columns_.target = find_first_name_column();
  }

  /// A dash also marks a missing value, and a strand is written like a sign.
  [[nodiscard]] bool has_signs(int column) const {
    if (!is_unassigned(column) || !has_majority(column, is_sign_field) ||
        to_keyword(get_name(column)).ends_with("strand")) {
      return false;
    }
    const auto has_only = [&](Keywords symbols) {
      return std::ranges::all_of(head_, [&](const Row& row) {
        return is_missing(row[column]) || is_one_of(row[column], symbols);
      });
    };
    const bool has_sign_name =
        has_word(get_name(column), effect_keywords) || has_word(get_name(column), sign_keywords);
    const bool follows_names =
        header_.empty() && column == std::max(columns_.source, columns_.target) + 1;
    if (has_only({"-"})) return has_sign_name || follows_names;
    const auto has_coordinates = [&](int other) {
      return is_unassigned(other) && has_majority(other, is_unsigned_integer);
    };
    if (has_only({"+", "-"}))
      return has_sign_name || !has_coordinates(column - 1) || !has_coordinates(column - 2);
    return std::ranges::any_of(
        head_, [&](const Row& row) { return row[column] != "-" && is_sign_field(row[column]); });
  }

  [[nodiscard]] int detect_sign_column() const {
    if (const int column = find_unassigned_column(sign_keywords); column >= 0) return column;
    const auto is_unit = [](std::string_view field) { return is_one_of(field, {"1", "+1", "-1"}); };
    const int effect_column = find_unassigned_column(effect_keywords);
    if (effect_column >= 0 && has_majority(effect_column, is_unit)) return effect_column;
    for (int column = 0; column < width_; ++column) {
      if (has_signs(column)) return column;
    }
    return -1;
  }

  [[noreturn]] void throw_role_error(std::string_view role, int column) const {
    throw UsageError(fmt::format("`{}` selects {}, which has the regulators or the targets",
                                 context_.get_column_option_name(role),
                                 format_column_label(column, header_)));
  }

  void find_sign() {
    columns_.weight = find_unassigned_column(weight_keywords);
    if (!options_.sign_column.empty()) {
      const int column = resolve_selector(options_.sign_column);
      if (column >= 0 && !is_unassigned(column)) throw_role_error("sign", column);
      // A column that gives the confidence too has signed weights.
      if (column >= 0 && column == resolve_selector(options_.confidence_column))
        columns_.weight = column;
      if (column != columns_.weight) columns_.sign = column;
      return;
    }
    columns_.sign = detect_sign_column();
    const int stimulation = find_unassigned_column({"isstimulation"});
    const int inhibition = find_unassigned_column({"isinhibition"});
    if (columns_.sign < 0 && stimulation >= 0 && inhibition >= 0) {
      columns_.stimulation = stimulation;
      columns_.inhibition = inhibition;
    }
  }

  void find_named_value() {
    const int user_column = resolve_selector(options_.confidence_column);
    if (user_column == columns_.sign && options_.sign_column.empty()) columns_.sign = -1;
    if (user_column >= 0 && !is_unassigned(user_column))
      throw_role_error("confidence", user_column);
    const auto propose_column = [&](int column, ValueMeaning meaning) {
      if (columns_.value >= 0 || column < 0 || (user_column >= 0 && column != user_column)) return;
      columns_.value = column;
      columns_.meaning = meaning;
    };
    const auto is_score = [](std::string_view field) {
      return is_number(field) || parse_grade(field, false);
    };
    for (const std::string_view keyword : score_keywords) {
      const int column = find_unassigned_column({keyword});
      if (column >= 0 && has_majority(column, is_score))
        propose_column(column, ValueMeaning::scores);
    }
    propose_column(find_unassigned_column(rank_keywords), ValueMeaning::ranks);
    propose_column(columns_.weight, ValueMeaning::weights);
    for (const std::string_view keyword : p_value_keywords) {
      propose_column(find_unassigned_column({keyword}), ValueMeaning::p_values);
    }
    if (columns_.value < 0 && is_unassigned(user_column)) columns_.value = user_column;
  }

  void find_unnamed_value() {
    const auto is_grade_word = [](std::string_view field) {
      return field.size() > 1 && parse_grade(field, false);
    };
    const int first_column = std::max(columns_.source, columns_.target) + 1;
    const bool is_only_column = width_ == first_column + 1;
    for (int column = first_column; column < width_; ++column) {
      if (!is_unassigned(column) || column == columns_.stimulation ||
          column == columns_.inhibition) {
        continue;
      }
      const bool has_generic_name =
          get_name(column).empty() || is_one_of(to_keyword(get_name(column)), {"value", "v3", "2"});
      const bool is_numeric = has_majority(column, is_number);
      if (has_majority(column, is_grade_word) ||
          (is_only_column && has_majority(column, is_flag_field)) ||
          (column == first_column && has_generic_name && is_numeric)) {
        columns_.value = column;
        return;
      }
    }
  }

  /// Returns the numbers of an unassigned numeric `column` in the first rows; otherwise none.
  [[nodiscard]] std::vector<double> get_unassigned_numbers(int column) const {
    std::vector<double> numbers;
    if (!is_unassigned(column) || column == columns_.value || !has_majority(column, is_number))
      return numbers;
    for (const Row& row : head_) {
      const std::optional<double> number = parse_number_or_boolean(row[column]);
      if (number && !std::isnan(*number)) numbers.push_back(*number);
    }
    return numbers;
  }

  static bool has_fractions(const std::vector<double>& numbers) {
    return std::ranges::any_of(numbers, [](double number) { return number != std::trunc(number); });
  }

  /// Finds fractions in [-1, 1] that have both signs or the name of a correlation.
  [[nodiscard]] int find_correlation_column() const {
    for (int column = 0; column < width_; ++column) {
      const std::vector<double> numbers = get_unassigned_numbers(column);
      // The fold change after a knock-down has the opposite sign from the edge.
      const std::string keyword = to_keyword(get_name(column));
      if (!has_fractions(numbers) || keyword.contains("fc") || keyword.contains("fold")) continue;
      const auto [min, max] = std::ranges::minmax(numbers);
      if (min >= -1 && max <= 1 &&
          ((min < 0 && max > 0) ||
           has_word(get_name(column),
                    {"cor", "corr", "correlation", "rho", "scc", "pcc", "spearman", "pearson"}))) {
        return column;
      }
    }
    return -1;
  }

  /// Finds confidences under a compound name such as "mi.values", or else warns of unread numbers.
  void find_value_by_words() {
    const auto select_column = [&](Keywords words, ValueMeaning meaning) {
      for (int column = 0; column < width_ && columns_.value < 0; ++column) {
        const std::vector<double> numbers = get_unassigned_numbers(column);
        if (numbers.empty() || !has_word(get_name(column), words)) continue;
        const auto [min, max] = std::ranges::minmax(numbers);
        if (meaning == ValueMeaning::p_values && (min < 0 || max > 1)) continue;
        columns_.value = column;
        columns_.meaning = meaning;
      }
    };
    select_column({"mi", "score", "importance", "likelihood", "probability", "confidence"},
                  ValueMeaning::scores);
    select_column({"weight", "coef", "coefficient"}, ValueMeaning::weights);
    if (columns_.value < 0 && columns_.weight >= 0) {
      columns_.value = columns_.weight;
      columns_.meaning = ValueMeaning::weights;
    }
    select_column({"p", "pvalue", "pval", "padj", "fdr", "qvalue"}, ValueMeaning::p_values);
    const bool has_one_other_column = width_ == std::max(columns_.source, columns_.target) + 2;
    for (int column = 0; column < width_ && columns_.value < 0; ++column) {
      const std::vector<double> numbers = get_unassigned_numbers(column);
      if (!has_fractions(numbers) &&
          (numbers.empty() || !has_one_other_column || column + 1 < width_))
        continue;
      context_.log.warnings.push_back(fmt::format(
          "{} is not read, since its name does not identify its meaning; to use it, set `{}`",
          format_column_label(column, header_), context_.get_column_option_name("confidence")));
    }
  }

  const Names& header_;
  RowSpan head_;
  const NetworkContext& context_;
  const NetworkReadOptions& options_;
  int width_;
  EdgeColumns columns_;
};

}  // namespace

bool is_edge_header(const Names& fields, const NetworkReadOptions& options) {
  for (const std::string* selector : {&options.source_column, &options.target_column,
                                      &options.sign_column, &options.confidence_column}) {
    if (is_text(*selector) && std::ranges::contains(fields, *selector)) return true;
  }
  // A long row of genes may contain transferrin (TF) and thyroglobulin (TG).
  constexpr std::size_t max_header_width = 64;
  if (fields.size() > max_header_width) return false;
  const int source = find_keyword_column(fields, source_keywords);
  const int target = find_keyword_column(fields, target_keywords);
  if ((source < 0 || target < 0) && has_compound_header(fields)) return true;
  // "Gene2" is a header only beside "Gene1"; otherwise it is a simulated gene.
  return source >= 0 && target >= 0 &&
         to_keyword(fields[source]).ends_with('1') == to_keyword(fields[target]).ends_with('2');
}

int find_source_header(const Names& fields) { return find_keyword_column(fields, source_keywords); }

bool is_edge_value_header(std::string_view name) {
  return std::ranges::any_of(
      std::array{weight_keywords, sign_keywords, score_keywords, rank_keywords, p_value_keywords},
      [keyword = to_keyword(name)](Keywords keywords) { return is_one_of(keyword, keywords); });
}

EdgeColumns find_edge_columns(const Names& header, RowSpan head, const NetworkContext& context) {
  return EdgeColumnFinder(header, head, context).find_columns();
}

}  // namespace regwire
