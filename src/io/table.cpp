#include "regwire/io/table.hpp"

#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"
#include "io/text/name_encoder.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

template <typename Value>
std::vector<Value> select_values(const std::vector<Value>& values, const std::vector<int>& rows) {
  return select_elements(values, rows);
}

TextColumn select_values(const TextColumn& text, const std::vector<int>& rows) {
  return {text.levels, select_elements(text.codes, rows)};
}

template <typename Values>
constexpr bool is_text_column = std::is_same_v<Values, TextColumn>;

}  // namespace

TextColumn TextColumn::from_strings(const Names& strings) {
  NameEncoder encoder;
  std::vector<int> codes;
  codes.reserve(strings.size());
  for (const std::string& text : strings) codes.push_back(encoder.encode_name(text));
  return {encoder.release_names(), std::move(codes)};
}

Index Column::size() const {
  return std::visit([](const auto& data) { return static_cast<Index>(data.size()); }, values);
}

std::string Column::text(Index row) const {
  return std::visit(
      [row]<typename Values>(const Values& data) -> std::string {
        if constexpr (is_text_column<Values>) {
          return data[row];
        } else {
          return std::isnan(data[row]) ? "NA" : fmt::to_string(data[row]);
        }
      },
      values);
}

double Column::number(Index row) const {
  return std::visit(
      [row]<typename Values>(const Values& data) {
        if constexpr (is_text_column<Values>) {
          return std::numeric_limits<double>::quiet_NaN();
        } else {
          return static_cast<double>(data[row]);
        }
      },
      values);
}

Names Column::to_strings() const {
  Names strings(size());
  for (Index row = 0; row < std::ssize(strings); ++row) strings[row] = text(row);
  return strings;
}

Table& Table::add(std::string name, ColumnValues values) {
  Column column{std::move(name), std::move(values)};
  if (!columns.empty() && column.size() != rows()) {
    throw InputError(fmt::format("column '{}' has {} rows, but its table has {}", column.name,
                                 column.size(), rows()));
  }
  columns.push_back(std::move(column));
  return *this;
}

Table& Table::add(std::string name, const Names& strings) {
  return add(std::move(name), TextColumn::from_strings(strings));
}

const Column* Table::find(std::string_view name) const {
  const auto match = std::ranges::find(columns, name, &Column::name);
  return match == columns.end() ? nullptr : &*match;
}

const Column& Table::at(std::string_view name) const {
  if (const Column* column = find(name)) return *column;
  Names names;
  for (const Column& column : columns) names.push_back(column.name);
  throw InputError(
      fmt::format("there is no column '{}'; the columns are: {}", name, fmt::join(names, ", ")));
}

Table Table::select_rows(const std::vector<int>& rows) const {
  Table selected;
  for (const Column& column : columns) {
    std::visit([&](const auto& data) { selected.add(column.name, select_values(data, rows)); },
               column.values);
  }
  return selected;
}

NameIndex::NameIndex(const Names& names) {
  indices_.reserve(names.size());
  for (int index = 0; index < std::ssize(names); ++index) indices_.try_emplace(names[index], index);
}

int NameIndex::find(std::string_view name) const {
  const auto match = indices_.find(name);
  return match == indices_.end() ? -1 : match->second;
}

}  // namespace regwire
