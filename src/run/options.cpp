#include "run/options.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

template <typename Field>
Record::Value to_record_value(const Field* field) {
  return *field;
}

template <typename Number>
Record::Value to_record_value(const std::optional<Number>* field) {
  return *field ? Record::Value(**field) : Record::Value();
}

template <typename Data>
Record::Value to_record_value(const Input<Data>* input) {
  return input->is_set() ? Record::Value(input->path) : Record::Value();
}

Record::Value to_record_value(const std::vector<TableInput>* inputs) {
  Names paths;
  for (const TableInput& input : *inputs) paths.push_back(input.path);
  return paths;
}

bool is_unset(const Record::Value& value) {
  return value == Record::Value() || value == Record::Value(Names()) ||
         value == Record::Value(std::string());
}

std::vector<double> extract_numbers(const Record::Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value))
    return {static_cast<double>(*integer)};
  if (const auto* real = std::get_if<double>(&value)) return {*real};
  if (const auto* list = std::get_if<std::vector<double>>(&value)) return *list;
  return {};
}

std::string format_range(const Option& option) {
  if (std::isinf(option.min_value)) return "a finite number";
  auto min_bound =
      fmt::format("{} {}", option.is_min_exclusive ? "above" : "at least", option.min_value);
  if (std::isinf(option.max_value)) return min_bound;
  return option.is_min_exclusive
             ? fmt::format("{} and at most {}", min_bound, option.max_value)
             : fmt::format("between {} and {}", option.min_value, option.max_value);
}

void validate_range(const Option& option, double number) {
  const bool satisfies_min =
      option.is_min_exclusive ? number > option.min_value : number >= option.min_value;
  if (std::isfinite(number) && satisfies_min && number <= option.max_value) return;
  const bool is_percentage = option.max_value == 1 && number > 1 && number <= 100;
  throw UsageError(fmt::format(
      "`{}` must be {}, not {}{}", option.name, format_range(option), number,
      is_percentage ? fmt::format("; it is a fraction, so write {}% as {:g}", number, number / 100)
                    : ""));
}

}  // namespace

void Choice::set_name(const std::string& option, const std::string& name) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw UsageError(
        fmt::format("`{}` must be one of {}, not '{}'", option, fmt::join(names, ", "), name));
  }
  set_index(static_cast<int>(found - names.begin()));
}

Option& Option::set_short_flag(char flag) {
  short_flag = flag;
  return *this;
}

Option& Option::set_required() {
  is_required = true;
  return *this;
}

Option& Option::set_positional() {
  is_positional = true;
  return set_required();
}

Option& Option::set_min(double bound) {
  min_value = bound;
  return *this;
}

Option& Option::set_exclusive_min(double bound) {
  is_min_exclusive = true;
  return set_min(bound);
}

Option& Option::set_range(double min_bound, double max_bound) {
  max_value = max_bound;
  return set_min(min_bound);
}

Option& Option::set_implied_by_extension(std::string extension) {
  implied_by_extension = std::move(extension);
  return *this;
}

Record::Value Option::value() const {
  return std::visit(
      []<typename Field>(const Field& typed_field) -> Record::Value {
        if constexpr (std::is_same_v<Field, Choice>) {
          return typed_field.get_index() < 0
                     ? Record::Value()
                     : Record::Value(typed_field.names[typed_field.get_index()]);
        } else {
          return to_record_value(&std::as_const(*typed_field));
        }
      },
      field);
}

Option& OptionList::append(std::string name, OptionField field, std::string help) {
  return options_.emplace_back(
      Option{std::move(name), std::move(help), std::move(field), section_});
}

void OptionList::validate() const {
  for (const Option& option : options_) {
    const Record::Value value = option.value();
    if (option.is_required && is_unset(value)) {
      throw UsageError(fmt::format("`{}` is required", option.name));
    }
    for (const double number : extract_numbers(value)) validate_range(option, number);
  }
}

void OptionList::record_settings(Record& record) const {
  for (const Option& option : options_) {
    const std::string key = "settings/" + option.name;
    if (record.find(key) == nullptr) record.set(key, option.value());
  }
}

}  // namespace regwire
