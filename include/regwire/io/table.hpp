#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "regwire/core/matrix.hpp"

namespace regwire {

/// Dictionary-encoded text: `codes` has one index into `levels` per row.
struct TextColumn {
  Names levels;
  std::vector<int> codes;

  /// Encodes `strings`, with the levels in order of first appearance.
  [[nodiscard]] static TextColumn from_strings(const Names& strings);

  [[nodiscard]] std::size_t size() const { return codes.size(); }
  [[nodiscard]] const std::string& operator[](std::size_t row) const { return levels[codes[row]]; }
};

/// A missing number is NaN, and missing text is empty.
using ColumnValues =
    std::variant<TextColumn, std::vector<float>, std::vector<double>, std::vector<std::int64_t>>;

struct Column {
  std::string name;
  ColumnValues values;

  [[nodiscard]] Index size() const;
  /// The value in `row`, formatted as in a file.
  [[nodiscard]] std::string text(Index row) const;
  /// The value in `row` of a numeric column; NaN in a text column.
  [[nodiscard]] double number(Index row) const;
  /// `text` of every row.
  [[nodiscard]] Names to_strings() const;
};

/// Named columns of equal length: the data frames that commands take and return.
struct Table {
  std::vector<Column> columns;

  /// Appends a column.
  /// @throws InputError if its length differs from `rows()`
  Table& add(std::string name, ColumnValues values);
  Table& add(std::string name, const Names& strings);

  [[nodiscard]] Index rows() const { return columns.empty() ? 0 : columns.front().size(); }
  /// Returns null if no column is called `name`.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// @throws InputError if no column is called `name`
  [[nodiscard]] const Column& at(std::string_view name) const;
  /// Returns a copy with the given zero-based `rows`, in that order.
  [[nodiscard]] Table select_rows(const std::vector<int>& rows) const;
};

struct LabelledMatrix {
  std::string index_name;  ///< The header of the column of row names.
  Names rows;
  Names columns;
  Matrix values;
};

/// Finds names by exact match.
class NameIndex {
 public:
  explicit NameIndex(const Names& names);
  /// Returns the index of the first occurrence of `name`, or -1.
  [[nodiscard]] int find(std::string_view name) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  std::unordered_map<std::string, int, Hash, std::equal_to<>> indices_;
};

}  // namespace regwire
