#include "io/text/matrix_columns.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/ascii.hpp"
#include "io/text/header_names.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

class ColumnClassifier {
 public:
  ColumnClassifier(Names header, int width, RowSpan head, const MatrixReadOptions& options)
      : columns_{.header = std::move(header), .width = width},
        head_(head),
        profiles_(profile_columns(head, width, options)) {}

  MatrixColumns classify(const std::string& name_selector, std::string_view path, ReadLog& log) {
    const int detected_column = find_name_column();
    columns_.name_column = name_selector.empty() ? detected_column
                                                 : resolve_column(name_selector, columns_.header,
                                                                  columns_.width, path);
    Names skipped_labels;
    for (int column = 0; column < columns_.width; ++column) {
      if (column == columns_.name_column || is_blank(column)) continue;
      const bool is_row_index = column + 1 == detected_column && is_row_number_index(column);
      if (column != detected_column && !is_row_index && is_value_column(column)) {
        columns_.value_columns.push_back(column);
      } else if (skipped_labels.size() < max_text_column_count) {
        skipped_labels.push_back(format_column_label(column, columns_.header));
        if (!is_row_index) columns_.text_columns.push_back(column);
      }
    }
    if (!skipped_labels.empty()) {
      log.notes.push_back(fmt::format("not read as values: {}", fmt::join(skipped_labels, ", ")));
    }
    return std::move(columns_);
  }

 private:
  [[nodiscard]] bool has_header() const { return !columns_.header.empty(); }

  /// True for a column without a name or content.
  [[nodiscard]] bool is_blank(int column) const {
    return columns_.get_name(column).empty() &&
           profiles_[column].empty_count == std::ssize(head_) && (has_header() || column == 0);
  }

  /// True if the leading `column` has values instead of row names, as in the DREAM files.
  [[nodiscard]] bool has_values(int column) const {
    constexpr double min_distinct_name_fraction = 0.8;
    const ColumnProfile& profile = profiles_[column];
    if (profile.text_count > 0 || (has_header() && is_index_header(columns_.header[column]))) {
      return false;
    }
    std::set<std::string_view> distinct_fields;
    for (const Row& row : head_) distinct_fields.insert(row[column]);
    return profile.integer_count < profile.number_count || distinct_fields.contains("0") ||
           std::ssize(distinct_fields) < min_distinct_name_fraction * std::ssize(head_);
  }

  /// Distinct integers may be gene ids, but not under a name like those of the samples beside them,
  /// if the last column can name the rows instead.
  [[nodiscard]] bool is_leading_sample(int column) const {
    if (!has_header() || column + 2 >= columns_.width || profiles_[column].text_count > 0 ||
        profiles_[column + 1].is_text() || !profiles_[columns_.width - 1].is_text()) {
      return false;
    }
    const auto has_digit = [&](int index) {
      return std::ranges::any_of(columns_.header[index], is_digit);
    };
    return !is_index_header(columns_.header[column]) && has_digit(column) && has_digit(column + 1);
  }

  /// True if `column` is a row-number index written by R or pandas, followed by a name column.
  [[nodiscard]] bool is_row_number_index(int column) const {
    if (!has_header() || column + 1 == columns_.width || profiles_[column].text_count > 0 ||
        !is_one_of(to_keyword(columns_.header[column]), {"", "unnamed0", "x", "index", "no"})) {
      return false;
    }
    const ColumnProfile& next_profile = profiles_[column + 1];
    const std::string& next_name = columns_.header[column + 1];
    const bool has_integer_ids = next_profile.integer_count == next_profile.number_count &&
                                 is_annotation_header(next_name) && is_index_header(next_name);
    return next_profile.is_text() || has_integer_ids;
  }

  [[nodiscard]] int find_name_column() const {
    const int last_column = columns_.width - 1;
    int column = 0;
    while (column < last_column && is_blank(column)) ++column;
    if (is_row_number_index(column)) return column + 1;
    if (!has_values(column) && !is_leading_sample(column)) return column;
    return profiles_[last_column].is_text() ? last_column : -1;
  }

  /// "Start" and "End" are samples unless they follow another annotation, such as a chromosome.
  [[nodiscard]] bool has_annotation_header(int column) const {
    if (!is_one_of(to_keyword(columns_.get_name(column)), {"start", "end", "stop"})) {
      return is_annotation_header(columns_.get_name(column));
    }
    return column > 0 && column - 1 != columns_.name_column &&
           (profiles_[column - 1].is_text() || has_annotation_header(column - 1));
  }

  /// True if a column of mostly text is a sample with invalid values, which parsing then reports.
  [[nodiscard]] bool is_invalid_sample(int column) const {
    constexpr std::size_t max_placeholder_count = 2;  // Such as "n.d." and "<LOD".
    std::set<std::string_view> labels;
    for (const Row& row : head_) {
      if (is_text(row[column])) labels.insert(row[column]);
    }
    if (profiles_[column].number_count > 0 && labels.size() <= max_placeholder_count) return true;
    // Numbers with a unit, such as "12%", between two numeric columns.
    const auto is_numeric = [&](int other) {
      return other > 0 && other < columns_.width && profiles_[other].text_count == 0 &&
             profiles_[other].number_count > 0 && !has_annotation_header(other);
    };
    return is_numeric(column - 1) && is_numeric(column + 1) &&
           std::ranges::all_of(labels,
                               [](std::string_view label) { return is_digit(label.front()); });
  }

  [[nodiscard]] bool is_value_column(int column) const {
    const bool is_total = column + 1 == columns_.width && !columns_.value_columns.empty() &&
                          is_total_label(columns_.get_name(column));
    return !is_total && !has_annotation_header(column) &&
           (!profiles_[column].is_text() || is_invalid_sample(column));
  }

  MatrixColumns columns_;
  RowSpan head_;
  std::vector<ColumnProfile> profiles_;
};

}  // namespace

std::string MatrixColumns::get_name(int column) const {
  return header.empty() || column < 0 ? std::string() : header[column];
}

Names MatrixColumns::get_value_names() const {
  Names names;
  for (const int column : value_columns) names.push_back(get_name(column));
  return names;
}

bool is_label(std::string_view field, const MatrixReadOptions& options) {
  return is_text(field) && !(options.allows_booleans && parse_boolean(field));
}

std::vector<ColumnProfile> profile_columns(RowSpan rows, int min_width,
                                           const MatrixReadOptions& options) {
  std::vector<ColumnProfile> profiles(min_width);
  for (const Row& row : rows) {
    profiles.resize(std::max(profiles.size(), row.fields.size()));
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const std::string_view field = row[column];
      ColumnProfile& profile = profiles[column];
      profile.integer_count += is_unsigned_integer(field) ? 1 : 0;
      if (is_missing(field)) {
        profile.empty_count += field.empty() ? 1 : 0;
      } else {
        ++(is_label(field, options) ? profile.text_count : profile.number_count);
      }
    }
  }
  return profiles;
}

MatrixColumns classify_columns(Names header, int width, RowSpan head,
                               const MatrixReadOptions& options, std::string_view path,
                               ReadLog& log) {
  return ColumnClassifier(std::move(header), width, head, options)
      .classify(options.name_column, path, log);
}

}  // namespace regwire
