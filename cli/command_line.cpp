#include "command_line.hpp"

#include <csignal>
#include <filesystem>
#include <iostream>
#include <new>

#include "arguments.hpp"
#include "option_spelling.hpp"
#include "regwire/core/errors.hpp"
#include "runner/execution.hpp"
#include "runner/progress_line.hpp"

namespace regwire {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;
constexpr int exit_signal_base = 128;

volatile std::sig_atomic_t stop_signal = 0;

/// The first signal cancels the run; a second one terminates the process.
void request_stop(int signal) {
  stop_signal = signal;
  std::signal(signal, SIG_DFL);
}

/// The path of the result; empty for standard output.
std::filesystem::path resolve_output_path(const Invocation& invocation) {
  const CommandInfo& info = invocation.command.info;
  if (invocation.output == "-") {
    if (info.output == OutputKind::single_file || info.output == OutputKind::printed) return {};
    throw UsageError(info.name + " writes several files, so `output` must be a directory, not '-'");
  }
  if (!invocation.output.empty()) return invocation.output;
  if (info.output == OutputKind::working_directory) return ".";
  if (info.output == OutputKind::directory) throw UsageError("`output` must not be empty");
  if (info.output == OutputKind::inside_run) return resolve_path_inside_run(invocation.command);
  return {};
}

void print_result(const Invocation& invocation, const Result& result,
                  const std::filesystem::path& output_path, const OptionSpelling& spelling) {
  const OutputKind output = invocation.command.info.output;
  if (!invocation.quiet) {
    for (const std::string& note : result.notes) std::cerr << spelling.apply(note) << '\n';
    if (const double task_count = result.record.number("resumed_parts"); task_count > 0) {
      std::cerr << "Resumed an interrupted run from the checkpoints of " << task_count
                << " tasks\n";
    }
  }
  for (const std::string& warning : result.warnings)
    std::cerr << "Warning: " << spelling.apply(warning) << '\n';

  const bool is_summary_on_stdout =
      output == OutputKind::printed || output == OutputKind::inside_run;
  if (invocation.json) {
    std::cout << result.make_full_record().to_json();
  } else if (is_summary_on_stdout) {
    std::cout << spelling.apply(result.summary) << '\n';
  } else if (output == OutputKind::single_file && output_path.empty()) {
    std::cout << result.files.begin()->second;
  }
  if (!std::cout.flush()) throw OutputError("cannot write to standard output");
  if (invocation.quiet) return;
  if (!is_summary_on_stdout && !result.summary.empty())
    std::cerr << spelling.apply(result.summary) << '\n';
  if (!output_path.empty()) std::cerr << "Saved in " << output_path.string() << '\n';
}

void execute_invocation(Invocation& invocation, const OptionSpelling& spelling) {
  invocation.command.options.validate();
  const std::filesystem::path output_path = resolve_output_path(invocation);

  ProgressLine progress_line;
  invocation.settings.on_progress = [&](const Progress& progress) {
    if (!invocation.quiet) progress_line.update(progress);
    return stop_signal == 0;
  };
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  const Result result = execute_and_save(invocation.command,
                                         {invocation.settings, output_path, invocation.overwrite});
  progress_line.clear();
  print_result(invocation, result, output_path, spelling);
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  const OptionSpelling spelling({argv, argv + argc});
  const auto report_failure = [&](const char* message, int exit_code) {
    std::cerr << "regwire: " << spelling.apply(message) << '\n';
    return exit_code;
  };
  try {
    auto parsed = parse_arguments(argc, argv);
    if (const int* code = std::get_if<int>(&parsed)) return *code;
    execute_invocation(std::get<Invocation>(parsed), spelling);
    return 0;
  } catch (const UsageError& error) {
    return report_failure(error.what(), exit_usage);
  } catch (const CancelledWithCheckpoints&) {
    return report_failure(
        "stopped before the result was complete; run the same command again to resume",
        exit_signal_base + stop_signal);
  } catch (const Cancelled&) {
    return report_failure("stopped before the result was complete", exit_signal_base + stop_signal);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory; regwire check estimates what a run needs", exit_failure);
  } catch (const std::exception& error) {
    return report_failure(error.what(), exit_failure);
  }
}

}  // namespace regwire
