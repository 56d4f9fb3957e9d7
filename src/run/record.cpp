#include "regwire/run/record.hpp"

#include <limits>

#include <nlohmann/json.hpp>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using Json = nlohmann::ordered_json;
constexpr double missing_number = std::numeric_limits<double>::quiet_NaN();

Record::Value parse_json_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return {};
  if (json.empty() || json.front().is_string()) return json.get<Names>();
  std::vector<double> numbers;
  for (const Json& item : json)
    numbers.push_back(item.is_null() ? missing_number : item.get<double>());
  return numbers;
}

void flatten_json_object(const Json& object, const std::string& prefix, Record& record) {
  for (const auto& [key, item] : object.items()) {
    if (item.is_object()) {
      flatten_json_object(item, prefix + key + "/", record);
    } else {
      record.set(prefix + key, parse_json_value(item));
    }
  }
}

template <typename Type>
Type get_value_or_empty(const Record::Value* value) {
  const auto* typed_value = std::get_if<Type>(value);
  return typed_value ? *typed_value : Type{};
}

}  // namespace

void Record::set(std::string_view key, Value value) {
  const auto entry = std::ranges::find(entries_, key, &Entry::first);
  if (entry == entries_.end()) {
    entries_.emplace_back(key, std::move(value));
  } else {
    entry->second = std::move(value);
  }
}

const Record::Value* Record::find(std::string_view key) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::first);
  return entry == entries_.end() ? nullptr : &entry->second;
}

double Record::number(std::string_view key) const {
  const Value* value = find(key);
  if (const auto* integer = std::get_if<std::int64_t>(value)) return static_cast<double>(*integer);
  if (const auto* flag = std::get_if<bool>(value)) return *flag ? 1 : 0;
  const auto* real = std::get_if<double>(value);
  return real ? *real : missing_number;
}

std::string Record::text(std::string_view key) const {
  return get_value_or_empty<std::string>(find(key));
}

Names Record::names(std::string_view key) const { return get_value_or_empty<Names>(find(key)); }

std::vector<double> Record::numbers(std::string_view key) const {
  return get_value_or_empty<std::vector<double>>(find(key));
}

std::string Record::to_json() const {
  Json root = Json::object();
  for (const auto& [key, value] : entries_) {
    Json* node = &root;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = key.find('/', start);
      node = &(*node)[key.substr(start, end - start)];
    }
    std::visit(
        [node]<typename Type>(const Type& typed_value) {
          if constexpr (!std::is_same_v<Type, std::monostate>) *node = typed_value;
        },
        value);
  }
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Record Record::from_json(std::string_view json) {
  try {
    const Json root = Json::parse(json);
    if (!root.is_object()) throw InputError("run metadata must be a JSON object");
    Record record;
    flatten_json_object(root, "", record);
    return record;
  } catch (const Json::exception& error) {
    throw InputError(std::string("cannot parse the run metadata: ") + error.what());
  }
}

}  // namespace regwire
