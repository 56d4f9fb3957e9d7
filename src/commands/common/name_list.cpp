#include "commands/common/name_list.hpp"

#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace regwire {

std::string format_name_list(const Names& names, std::size_t max_count) {
  if (names.size() <= max_count) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(std::span(names).first(max_count), ", "),
                     names.size() - max_count);
}

}  // namespace regwire
