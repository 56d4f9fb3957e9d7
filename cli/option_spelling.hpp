#pragma once

#include <string>
#include <string_view>

#include "regwire/core/types.hpp"

namespace regwire {

/// Converts the option names in the library's messages, such as "`max_edges`", to flags.
class OptionSpelling {
 public:
  /// @param arguments the command line; an option that it passes by its short flag is spelt so
  explicit OptionSpelling(Names arguments) : arguments_(std::move(arguments)) {}

  [[nodiscard]] std::string apply(std::string_view message) const;

 private:
  Names arguments_;
};

/// "--max-edges" for "max_edges".
[[nodiscard]] std::string to_long_flag(std::string option_name);

}  // namespace regwire
