#include "regwire/run/result.hpp"

#include <array>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/system.hpp"

namespace regwire {
namespace {

void append_item_field(TextColumn& column, const std::vector<DroppedItem>& items,
                       std::string DroppedItem::* field) {
  if (items.empty()) return;
  std::unordered_map<std::string, int> codes;
  for (int code = 0; code < std::ssize(column.levels); ++code) codes[column.levels[code]] = code;
  for (const DroppedItem& item : items) {
    const auto [entry, is_new] = codes.try_emplace(item.*field, std::ssize(column.levels));
    if (is_new) column.levels.push_back(item.*field);
    column.codes.push_back(entry->second);
  }
}

void record_input(const InputSummary& input, Record& record) {
  const auto make_key = [&](const char* name) {
    return fmt::format("inputs/{}/{}", input.option, name);
  };
  record.set(make_key("path"), input.path);
  if (!input.checksum.empty()) record.set(make_key("checksum"), input.checksum);
  for (const auto& [name, count] :
       {std::pair("genes", input.gene_count), std::pair("samples", input.sample_count),
        std::pair("filled_values", input.imputed_value_count), std::pair("edges", input.edge_count),
        std::pair("tfs", input.tf_count)}) {
    if (count) record.set(make_key(name), *count);
  }
}

}  // namespace

void Result::add_diagnostics(const Diagnostics& diagnostics) {
  notes.append_range(diagnostics.notes);
  warnings.append_range(diagnostics.warnings);
  for (const InputSummary& input : diagnostics.inputs) record_input(input, record);
  if (!diagnostics.dropped.empty()) add_dropped(diagnostics.dropped);
}

void Result::log_input(std::string_view option, const std::string& path, const ReadLog& log) {
  Diagnostics diagnostics;
  diagnostics.log_input(option, path, log);
  add_diagnostics(diagnostics);
}

void Result::add_dropped(const std::vector<DroppedItem>& items) {
  static constexpr std::array fields{
      std::pair("kind", &DroppedItem::kind), std::pair("name", &DroppedItem::name),
      std::pair("target", &DroppedItem::target), std::pair("reason", &DroppedItem::reason)};
  Table& table = tables["dropped"];
  if (table.columns.empty()) {
    for (const auto& [name, field] : fields) table.add(name, TextColumn{});
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    append_item_field(std::get<TextColumn>(table.columns[index].values), items,
                      fields[index].second);
  }
}

Record Result::make_full_record() const {
  Record full;
  full.set("command", command);
  full.set("version", std::string(get_version()));
  if (!group.empty()) full.set("group", group);
  full.set("summary", summary);
  full.set("warnings", warnings);
  full.set("notes", notes);
  for (const auto& [key, value] : record.entries()) full.set(key, value);
  return full;
}

}  // namespace regwire
