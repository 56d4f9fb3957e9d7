#include "report/result_access.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/indices.hpp"

namespace regwire::reporting {
namespace {

std::string get_setting_key(std::string_view option) { return fmt::format("settings/{}", option); }

}  // namespace

const Table* find_table(const Result& result, const std::string& name) {
  const auto found = result.tables.find(name);
  return found == result.tables.end() ? nullptr : &found->second;
}

const LabelledMatrix* find_matrix(const Result& result, const std::string& name) {
  const auto found = result.matrices.find(name);
  if (found == result.matrices.end() || found->second.values.size() == 0) return nullptr;
  return &found->second;
}

TextColumn to_text_column(const Column& column) {
  if (const auto* text = std::get_if<TextColumn>(&column.values)) return *text;
  Names texts;
  for (Index row = 0; row < column.size(); ++row) texts.push_back(column.text(row));
  return TextColumn::from_strings(texts);
}

std::vector<double> get_numbers(const Table& table, std::string_view name) {
  std::vector<double> numbers(table.rows(), missing_number);
  if (const Column* column = table.find(name)) {
    for (Index row = 0; row < table.rows(); ++row) numbers[row] = column->number(row);
  }
  return numbers;
}

Names get_texts(const Table& table, std::string_view name) {
  Names texts(table.rows());
  if (const Column* column = table.find(name)) {
    for (Index row = 0; row < table.rows(); ++row) texts[row] = column->text(row);
  }
  return texts;
}

Index count_table_rows(const Result& result, const std::string& name) {
  const Table* table = find_table(result, name);
  return table == nullptr ? 0 : table->rows();
}

std::vector<double> count_network_targets(const Table& regulators) {
  std::vector<double> counts = get_numbers(regulators, "kept");
  std::ranges::transform(counts, get_numbers(regulators, "added"), counts.begin(), std::plus{});
  return counts;
}

bool has_setting(const Result& result, std::string_view option) {
  const Record::Value* value = result.record.find(get_setting_key(option));
  if (value == nullptr) return false;
  return std::visit([]<typename Value>(const Value& setting) { return setting != Value{}; },
                    *value);
}

std::string get_text_setting(const Result& result, std::string_view option) {
  return result.record.text(get_setting_key(option));
}

double get_number_setting(const Result& result, std::string_view option) {
  return result.record.number(get_setting_key(option));
}

std::string_view get_sample_noun(const Result& result) {
  return result.record.number("single_cells") == 1 ? "cell" : "sample";
}

double get_significance_level(const Result& result) {
  // Version 0.1.0 used this level without recording it.
  constexpr double unrecorded_level = 0.05;
  const double level = result.record.number("significance_level");
  return std::isnan(level) ? unrecorded_level : level;
}

std::vector<int> rank_descending(const std::vector<double>& keys) {
  std::vector<int> order = make_index_range(std::ssize(keys));
  std::ranges::stable_sort(order, {}, [&](int index) {
    return std::isnan(keys[index]) ? std::pair(true, 0.0) : std::pair(false, -keys[index]);
  });
  return order;
}

std::vector<int> rank_ascending(std::vector<double> keys) {
  for (double& key : keys) key = -key;
  return rank_descending(keys);
}

}  // namespace regwire::reporting
