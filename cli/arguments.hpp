#pragma once

#include <string>
#include <variant>

#include "run/command.hpp"

namespace regwire {

/// A command with its request filled in, and the options that every command shares.
struct Invocation {
  Command command;
  RunSettings settings;
  std::string output;
  bool overwrite = false;
  bool quiet = false;
  bool json = false;
};

/// @return the invocation, or an exit code after the help or the version was printed
/// @throws UsageError
[[nodiscard]] std::variant<Invocation, int> parse_arguments(int argc, const char* const* argv);

}  // namespace regwire
