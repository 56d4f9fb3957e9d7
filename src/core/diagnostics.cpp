#include "regwire/core/diagnostics.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

namespace regwire {
namespace {

template <typename Item>
void move_to_end(std::vector<Item>& source, std::vector<Item>& destination) {
  destination.insert(destination.end(), std::move_iterator(source.begin()),
                     std::move_iterator(source.end()));
}

}  // namespace

InputSummary& Diagnostics::log_input(std::string_view option, const std::string& path,
                                     const ReadLog& log) {
  for (const auto& note : log.notes) notes.push_back(fmt::format("{}: {}", path, note));
  for (const auto& warning : log.warnings) warnings.push_back(fmt::format("{}: {}", path, warning));
  const auto existing = std::ranges::find(inputs, option, &InputSummary::option);
  InputSummary& input =
      existing != inputs.end() ? *existing : inputs.emplace_back(std::string(option), path);
  if (!log.checksum.empty()) input.checksum = log.checksum;
  return input;
}

void Diagnostics::add_dropped(std::vector<DroppedItem> items) { move_to_end(items, dropped); }

void Diagnostics::append(Diagnostics other) {
  move_to_end(other.notes, notes);
  move_to_end(other.warnings, warnings);
  move_to_end(other.dropped, dropped);
  move_to_end(other.inputs, inputs);
}

}  // namespace regwire
