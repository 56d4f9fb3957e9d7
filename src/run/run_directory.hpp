#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// What a command may replace when it saves.
struct OverwritePolicy {
  bool overwrite = false;  ///< Allows replacing a previous result of the same command.
  Names input_paths{};     ///< Never replaced or removed, like the inputs in the result's record.
};

/// Checks, before a run starts, that `command` can save `main_files` to `directory`, and removes
/// what killed runs left there.
/// @throws OutputError
void check_run_directory(const std::filesystem::path& directory, std::string_view command,
                         const Names& main_files, const OverwritePolicy& policy);

/// The name of the subdirectory of each of `result.groups`.
[[nodiscard]] Names make_group_directory_names(const Result& result);

/// Writes every file to a staging directory, then renames them, `run.json` last. It replaces only
/// files that the previous `run.json` lists, and removes the results that were derived from the
/// previous run. After a name conflict the result is preserved in a new subdirectory.
/// @throws OutputError, which names that subdirectory
void write_run_directory(const Result& result, const std::filesystem::path& directory,
                         const OverwritePolicy& policy, const RunContext& run);

/// @throws OutputError if `path` is an input or a file of a run, or exists without `overwrite`
void check_output_file(const std::filesystem::path& path, const OverwritePolicy& policy);

/// Writes the one entry of `result.files` under a temporary name, then renames it.
void write_output_file(const Result& result, const std::filesystem::path& path,
                       const OverwritePolicy& policy);

}  // namespace regwire
