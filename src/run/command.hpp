#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"
#include "run/options.hpp"

namespace regwire {

/// What a command writes, and where the command line puts it if `-o` is absent.
enum class OutputKind {
  directory,          ///< A run directory; `-o` is required.
  working_directory,  ///< A run directory; by default the working directory.
  inside_run,         ///< A run directory; by default RUN/COMMAND, where RUN is the input run.
  printed,            ///< By default only the summary, on standard output.
  single_file,        ///< The one entry of `Result::files`; by default on standard output.
};

struct CommandInfo {
  std::string name;
  std::string purpose;
  std::string example;
  OutputKind output = OutputKind::directory;
  Names main_files{};  ///< Output files that are checked for conflicts before the run starts.
  bool is_distributable = false;  ///< Whether it has task batches that a cluster can execute.
};

/// A command with its own request, which is filled in through `options` and then executed once.
struct Command {
  CommandInfo info;
  OptionList options;
  std::function<Result(const RunContext&)> execute;
};

/// Validates `options`, calls `compute_result`, and adds the command's name, settings, seed, thread
/// count, time and peak memory to the result.
[[nodiscard]] Result run_with_metadata(std::string_view name, const OptionList& options,
                                       const RunContext& run,
                                       const std::function<Result()>& compute_result);

/// The body of a public function such as `netrex(request, run)`: `run_with_metadata` around
/// `compute_result(request, run)`, for the options of `describe_options(Request&, OptionList&)`.
template <typename Request, typename Function>
[[nodiscard]] Result run_request(std::string_view name, Request& request, const RunContext& run,
                                 const Function& compute_result) {
  OptionList options;
  describe_options(request, options);
  return run_with_metadata(name, options, run, [&] { return compute_result(request, run); });
}

/// Binds a default request to `function`. Execution moves the request, so the command runs once.
template <typename Request>
[[nodiscard]] Command make_command(CommandInfo info,
                                   Result (*function)(Request, const RunContext&)) {
  auto request = std::make_shared<Request>();
  Command command{std::move(info), {}, [request, function](const RunContext& run) {
                    return function(std::move(*request), run);
                  }};
  describe_options(*request, command.options);
  return command;
}

}  // namespace regwire
