#include <algorithm>

#include <fmt/format.h>

#include "io/expression/column_rules.hpp"
#include "io/expression/column_sample.hpp"
#include "io/text/header_names.hpp"

namespace regwire {
namespace {

bool has_log_change_name(std::string_view name) {
  const std::string keyword = to_keyword(name);
  const auto is_substring = [&](std::string_view text) { return keyword.contains(text); };
  return has_word(name, {"lfc", "l2fc"}) ||
         std::ranges::any_of(
             Keywords{"logfc", "log2fc", "logfold", "log2fold", "logratio", "log2ratio"},
             is_substring);
}

bool has_linear_change_name(std::string_view name) {
  return has_word(name, {"fc"}) || to_keyword(name).contains("foldchange");
}

/// True for a bound of a confidence interval.
bool has_bound_name(std::string_view name) { return has_word(name, {"ci", "lower", "upper"}); }

bool has_p_value_name(std::string_view name) {
  return is_one_of(to_keyword(name), {"pvalue", "pval", "pvals", "padj", "fdr", "adjpval"});
}

bool has_probabilities(const ColumnSample& column) {
  return !column.is_integer && column.min >= 0 && column.max <= 1 && column.positive_fraction > 0.5;
}

bool has_both_signs(const ColumnSample& column) {
  constexpr double min_sign_fraction = 0.15;
  return !column.is_integer &&
         std::min(column.positive_fraction, column.negative_fraction) >= min_sign_fraction;
}

/// Finds one column per contrast. Indices count the columns of `table.values`.
class ContrastFinder {
 public:
  explicit ContrastFinder(const ExpressionTable& table)
      : table_(table),
        sampler_(table.values),
        column_count_(static_cast<int>(table.values.cols())) {}

  [[nodiscard]] std::vector<int> find_log_changes() const {
    std::vector<int> contrasts = find_named_changes(has_log_change_name);
    // Without p-values, the other columns may be contrasts with other names.
    if (!contrasts.empty() && find_p_values(contrasts).empty()) add_signed_columns(contrasts, {});
    return contrasts;
  }

  /// "FC" may also name a sample, so these need p-values beside them.
  [[nodiscard]] std::vector<int> find_linear_changes() const {
    std::vector<int> contrasts = find_named_changes(has_linear_change_name);
    std::erase_if(contrasts, [&](int index) { return has_probabilities(sampler_[index]); });
    if (contrasts.empty() || find_p_values(contrasts).empty()) return {};
    return contrasts;
  }

  /// Samples share one scale, so probabilities beside signed values are the results of a test.
  [[nodiscard]] std::vector<int> find_unnamed_changes() const {
    constexpr int max_column_count = 24;
    if (table_.values.rows() < min_sampled_row_count || column_count_ > max_column_count) return {};
    const std::vector<int> p_values = find_p_values({});
    std::vector<int> contrasts;
    if (!p_values.empty()) add_signed_columns(contrasts, p_values);
    return contrasts;
  }

 private:
  [[nodiscard]] std::vector<int> find_named_changes(
      bool (*has_change_name)(std::string_view)) const {
    std::vector<int> contrasts;
    for (int index = 0; index < column_count_; ++index) {
      const std::string name = table_.get_value_name(index);
      if (!has_change_name(name)) continue;
      const bool is_error_or_bound =
          has_bound_name(name) || (has_word(name, {"se", "sd", "sem", "err", "error", "stderr",
                                                   "var", "abs", "rank", "p"}) &&
                                   sampler_[index].min >= 0);
      if (!is_error_or_bound) contrasts.push_back(index);
    }
    return contrasts;
  }

  [[nodiscard]] std::vector<int> find_p_values(const std::vector<int>& contrasts) const {
    std::vector<int> p_values;
    for (int index = 0; index < column_count_; ++index) {
      if (std::ranges::binary_search(contrasts, index)) continue;
      if (has_p_value_name(table_.get_value_name(index)) || has_probabilities(sampler_[index])) {
        p_values.push_back(index);
      }
    }
    return p_values;
  }

  /// Adds the signed columns that are not statistics of a column in `contrasts` or `p_values`.
  void add_signed_columns(std::vector<int>& contrasts, const std::vector<int>& p_values) const {
    constexpr double min_derived_correlation = 0.9;
    for (int index = 0; index < column_count_; ++index) {
      if (std::ranges::contains(contrasts, index) || !has_both_signs(sampler_[index])) continue;
      if (!contrasts.empty() && has_bound_name(table_.get_value_name(index))) continue;
      // A t or Wald statistic has the sign of its fold change.
      const auto has_same_signs = [&](int other) {
        return compute_pair_fraction(sampler_[index], sampler_[other],
                                     [](float x, float y) { return x * y >= 0; }) == 1;
      };
      // limma's log-odds B decrease with the p-value.
      const auto is_monotonic = [&](int other) {
        return compute_rank_correlation(sampler_[index], sampler_[other]) <
               -min_derived_correlation;
      };
      if (std::ranges::none_of(contrasts, has_same_signs) &&
          (contrasts.empty() || std::ranges::none_of(p_values, is_monotonic))) {
        contrasts.push_back(index);
      }
    }
    std::ranges::sort(contrasts);
  }

  const ExpressionTable& table_;
  ColumnSampler sampler_;
  int column_count_;
};

/// Converts ratios, or signed ratios in which -2 means one half, to log2. A column with values in
/// (-1, 0) is already logged. Returns whether any column was converted.
bool convert_ratios_to_log(Matrix& values) {
  bool is_converted = false;
  for (auto column : values.colwise()) {
    if ((column.array() > -1 && column.array() < 0).any()) continue;
    for (float& value : column) value = value < 0 ? -std::log2(-value) : std::log2(value);
    is_converted = true;
  }
  return is_converted;
}

}  // namespace

bool select_contrasts(ExpressionTable& table, ReadLog& log) {
  const ContrastFinder finder(table);
  std::vector<int> contrasts = finder.find_log_changes();
  const bool has_log_names = !contrasts.empty();
  if (!has_log_names) contrasts = finder.find_linear_changes();
  const bool has_names = !contrasts.empty();
  if (!has_names) contrasts = finder.find_unnamed_changes();
  if (contrasts.empty()) return false;

  const std::string labels = table.format_value_labels(contrasts);
  if (!has_names && contrasts.size() > 1 && table.columns.header.empty()) {
    table.throw_error(fmt::format(
        "this is a table of differential expression without a header, in which any of {} may be "
        "the fold changes; add a header that calls them logFC",
        labels));
  }
  if (!has_names) {
    log.warnings.push_back(fmt::format(
        "a table of differential expression, since it has p-values beside signed values: selected "
        "{}; to select another column, call it logFC",
        labels));
  } else if (std::ssize(contrasts) < table.values.cols()) {
    log.notes.push_back(fmt::format("a table of differential expression: selected {}", labels));
  }
  table.select_values(contrasts);
  if (has_names && !has_log_names && convert_ratios_to_log(table.values)) {
    log.notes.emplace_back("the fold changes are ratios, and are converted to log2");
  }
  return true;
}

}  // namespace regwire
