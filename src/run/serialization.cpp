#include "run/serialization.hpp"

#include <cstdint>
#include <ranges>
#include <spanstream>
#include <sstream>

#include <fmt/format.h>
#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include "regwire/core/errors.hpp"

// cereal finds these functions by their names. The encoding of variants (a 64-bit index) and of
// maps (all keys, then all values) is that of stored pickles, and differs from cereal's own.
namespace cereal {

template <typename Archive>
void serialize(Archive& /*archive*/, std::monostate& /*value*/) {}

template <typename Archive, typename... Types>
void serialize(Archive& archive, std::variant<Types...>& value) {
  std::uint64_t type_index = value.index();
  archive(type_index);
  if constexpr (Archive::is_loading::value) {
    std::uint64_t index = 0;
    ((index++ == type_index ? void(value = Types()) : void()), ...);
  }
  std::visit([&](auto& alternative) { archive(alternative); }, value);
}

template <typename Archive, typename Value>
void serialize(Archive& archive, std::map<std::string, Value>& entries) {
  auto keys = std::ranges::to<regwire::Names>(std::views::keys(entries));
  archive(keys);
  for (const std::string& key : keys) archive(entries[key]);
}

template <typename Archive>
void serialize(Archive& archive, regwire::Record& record) {
  std::vector<regwire::Record::Entry> entries = record.entries();
  archive(entries);
  if constexpr (Archive::is_loading::value) {
    for (auto& [key, value] : entries) record.set(key, std::move(value));
  }
}

template <typename Archive>
void serialize(Archive& archive, regwire::TextColumn& column) {
  archive(column.levels, column.codes);
}

template <typename Archive>
void serialize(Archive& archive, regwire::Column& column) {
  archive(column.name, column.values);
}

template <typename Archive>
void serialize(Archive& archive, regwire::Table& table) {
  archive(table.columns);
}

template <typename Archive>
void serialize(Archive& archive, regwire::LabelledMatrix& matrix) {
  auto& [index_name, row_names, column_names, values] = matrix;
  regwire::Index row_count = values.rows();
  regwire::Index column_count = values.cols();
  archive(index_name, row_names, column_names, row_count, column_count);
  if constexpr (Archive::is_loading::value) values.resize(row_count, column_count);
  archive(binary_data(values.data(), values.size() * sizeof(float)));
}

template <typename Archive>
void serialize(Archive& archive, regwire::Result& result) {
  // The structured binding fails to compile if `Result` gains a member that is not listed here.
  auto& [command, tables, matrices, files, record, summary, notes, warnings, group, groups] =
      result;
  archive(command, tables, matrices, files, record, summary, notes, warnings, group, groups);
}

}  // namespace cereal

namespace regwire {
namespace {

template <typename Value>
std::string encode_value(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

}  // namespace

std::string serialize(const Result& result) { return encode_value(result); }

std::string serialize(const Table& table) { return encode_value(table); }

Result deserialize_result(std::string_view bytes) try {
  std::ispanstream stream(bytes);
  Result result;
  cereal::BinaryInputArchive{stream}(result);
  return result;
} catch (const cereal::Exception& error) {
  throw InputError(fmt::format("a serialised result is truncated: {}", error.what()));
}

}  // namespace regwire
