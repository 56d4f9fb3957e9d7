#pragma once

namespace regwire {

/// Runs the `regwire` program. Returns 0 for a complete result, 2 for a usage error, 1 for invalid
/// data or a failed run, and 128 plus the signal's number after Ctrl-C or SIGTERM.
int run_command_line(int argc, const char* const* argv);

}  // namespace regwire
