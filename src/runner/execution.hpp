#pragma once

#include <filesystem>
#include <functional>

#include "core/task_batch.hpp"
#include "regwire/core/errors.hpp"
#include "run/command.hpp"

namespace regwire {

/// How a front end executes a command.
struct Execution {
  RunSettings settings;
  std::filesystem::path output_path;  ///< The result's directory or file; empty to save nothing.
  bool overwrite = false;
  TaskExecutor executor{};
  std::function<void(Result&)> amend_result{};  ///< Applied to the result before it is saved.
};

/// A cancellation that left checkpoints in the output directory.
class CancelledWithCheckpoints : public Cancelled {};

/// The default output path of a command that reads a run and writes into it: RUN/COMMAND.
/// @throws InputError if RUN is not a directory
[[nodiscard]] std::filesystem::path resolve_path_inside_run(const Command& command);

/// Checks the output path, runs the command and saves its result. A run into a directory resumes
/// from the checkpoints there, and keeps its own until the result is saved.
[[nodiscard]] Result execute_and_save(const Command& command, Execution execution);

/// Attaches the report and writes a run directory, or writes the file of a single-file command.
void save_output(Result& result, OutputKind output_kind, const std::filesystem::path& output_path,
                 bool overwrite, const RunContext& run);

}  // namespace regwire
