#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "io/expression/expression_table.hpp"
#include "io/read_table.hpp"
#include "io/text/numbers.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// The columns of a data frame: typed ones, followed by those of a matrix.
class DataFrame {
 public:
  DataFrame(Expression frame, std::string_view label)
      : matrix_(std::get<Matrix>(std::move(frame.values))) {
    if (!std::ranges::all_of(frame.genes, &std::string::empty)) {
      table_.add(frame.index_name, frame.genes);
    }
    for (Column& column : frame.gene_annotations.columns) {
      table_.add(std::move(column.name), std::move(column.values));
    }
    if (matrix_.cols() != std::ssize(frame.samples) ||
        (matrix_.cols() > 0 && !table_.columns.empty() && matrix_.rows() != table_.rows())) {
      throw InputError(
          fmt::format("{}: shape mismatch: the matrix is {} x {}, but there are {} row names and "
                      "{} column names",
                      label, matrix_.rows(), matrix_.cols(), table_.rows(), frame.samples.size()));
    }
    for (const Column& column : table_.columns) header_.push_back(column.name);
    header_.append_range(frame.samples);
    row_count_ = matrix_.cols() > 0 ? matrix_.rows() : table_.rows();
    if (row_count_ == 0) throw InputError(fmt::format("{}: the table has no values", label));
  }

  [[nodiscard]] const Names& header() const { return header_; }

  [[nodiscard]] std::vector<Row> format_head() const {
    std::vector<Row> head;
    while (std::ssize(head) < row_count_ &&
           !is_head_complete(head.size(), head.size() * header_.size())) {
      Row row;
      for (int column = 0; column < std::ssize(header_); ++column) {
        row.fields.push_back(format_field(std::ssize(head), column));
      }
      head.push_back(std::move(row));
    }
    return head;
  }

  /// Returns empty strings if `column` is -1.
  [[nodiscard]] Names format_column(int column) const {
    Names fields(row_count_);
    for (Index row = 0; column >= 0 && row < row_count_; ++row) {
      fields[row] = format_field(row, column);
    }
    return fields;
  }

  /// Returns rows x `columns`. If these are the columns of the matrix, it is moved, not copied.
  [[nodiscard]] Matrix extract_values(const std::vector<int>& columns,
                                      InvalidFields& invalid_fields) {
    if (columns.front() == get_typed_count() && std::ssize(columns) == matrix_.cols()) {
      return std::move(matrix_);
    }
    Matrix values(row_count_, std::ssize(columns));
    for (Index index = 0; index < values.cols(); ++index) {
      if (const int column = columns[index]; column >= get_typed_count()) {
        values.col(index) = matrix_.col(column - get_typed_count());
      } else {
        const std::vector<double> numbers = parse_column(column, invalid_fields);
        values.col(index) = Eigen::Map<const VectorD>(numbers.data(), row_count_).cast<float>();
      }
    }
    return values;
  }

 private:
  [[nodiscard]] Index get_typed_count() const { return std::ssize(table_.columns); }

  /// A missing number is empty, as in a CSV file from pandas.
  [[nodiscard]] std::string format_field(Index row, int column) const {
    if (column >= get_typed_count()) {
      const float value = matrix_(row, column - get_typed_count());
      return std::isnan(value) ? "" : fmt::to_string(value);
    }
    const Column& typed = table_.columns[column];
    const bool is_missing_number =
        !std::holds_alternative<TextColumn>(typed.values) && std::isnan(typed.number(row));
    return is_missing_number ? "" : typed.text(row);
  }

  /// A field that is not a number gives NaN, and the first is recorded in `invalid_fields`.
  [[nodiscard]] std::vector<double> parse_column(int column, InvalidFields& invalid_fields) const {
    if (auto numbers = parse_numbers(table_.columns[column])) return std::move(*numbers);
    std::vector<double> numbers;
    for (Index row = 0; row < row_count_; ++row) {
      const std::string field = format_field(row, column);
      const std::optional<double> number = parse_number<double>(trim_whitespace(field), {});
      if (!number) invalid_fields.try_emplace(column, row, field);
      numbers.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
    }
    return numbers;
  }

  Table table_;
  Matrix matrix_;
  Names header_;
  Index row_count_ = 0;
};

}  // namespace

Expression read_data_frame(Expression frame, const ExpressionReadOptions& options,
                           std::string_view label, ReadLog& log) {
  Table sample_annotations = std::move(frame.sample_annotations);
  DataFrame data(std::move(frame), label);
  ExpressionTable table{.path = std::string(label)};
  table.columns =
      classify_columns(data.header(), static_cast<int>(data.header().size()), data.format_head(),
                       {.name_column = options.name_column}, label, log);
  if (table.columns.value_columns.empty()) table.throw_error("the table has no numeric columns");
  table.row_names = data.format_column(table.columns.name_column);
  for (const int column : table.columns.text_columns) {
    table.text_fields.push_back(data.format_column(column));
  }
  table.values = data.extract_values(table.columns.value_columns, table.invalid_fields);
  Expression expression = interpret_table(std::move(table), log);
  expression.sample_annotations = std::move(sample_annotations);
  return expression;
}

}  // namespace regwire
