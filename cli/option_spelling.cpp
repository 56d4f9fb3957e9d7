#include "option_spelling.hpp"

#include <algorithm>
#include <map>

#include "runner/registry.hpp"

namespace regwire {
namespace {

/// The flag of every option of every command, since a message may refer to another command.
std::map<std::string, std::string> list_flags(const Names& arguments) {
  std::map<std::string, std::string> flags;
  const auto add_flag = [&](const std::string& name, char short_flag) {
    const std::string flag{'-', short_flag};
    const bool is_typed = short_flag != 0 && std::ranges::contains(arguments, flag);
    flags[name] = is_typed ? flag : to_long_flag(name);
  };
  add_flag("output", 'o');
  for (const char* name : {"overwrite", "threads", "seed"}) add_flag(name, 0);
  for (const Command& command : make_all_commands()) {
    const bool is_selected = arguments.size() > 1 && arguments[1] == command.info.name;
    for (const Option& option : command.options.entries()) {
      if (option.is_positional || (!is_selected && flags.contains(option.name))) continue;
      add_flag(option.name, is_selected ? option.short_flag : '\0');
    }
  }
  return flags;
}

}  // namespace

std::string OptionSpelling::apply(std::string_view message) const {
  std::string text(message);
  if (!text.contains('`')) return text;
  for (const auto& [name, flag] : list_flags(arguments_)) {
    const std::string quoted = '`' + name + '`';
    for (auto index = text.find(quoted); index != std::string::npos; index = text.find(quoted)) {
      text.replace(index, quoted.size(), flag);
    }
  }
  return text;
}

std::string to_long_flag(std::string option_name) {
  std::ranges::replace(option_name, '_', '-');
  return "--" + option_name;
}

}  // namespace regwire
