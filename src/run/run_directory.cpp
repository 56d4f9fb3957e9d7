#include "run/run_directory.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/h5ad_matrix.hpp"
#include "io/write_table.hpp"
#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"
#include "run/staging_directory.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

void write_text_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](const TextSink& sink) { sink(content); });
}

[[noreturn]] void throw_already_exists(const fs::path& path) {
  throw OutputError(fmt::format(
      "{} exists already; set `output` to another path, or set `overwrite` to replace it",
      path.string()));
}

/// The metadata of the run in `directory`, or nothing if it holds no readable run.
std::optional<Record> find_run_metadata(const fs::path& directory) try {
  return read_run_metadata(directory);
} catch (const InputError&) {
  return {};
}

/// The files that a run wrote, without any name that leads out of its directory.
Names list_run_files(const Record& metadata) {
  Names files = metadata.names("contents/files");
  std::erase_if(files, [](const std::string& name) {
    const fs::path path = fs::path(name).lexically_normal();
    return path.empty() || path.is_absolute() || *path.begin() == "..";
  });
  return files;
}

/// The files of the previous result in `directory`, if `command` may replace them.
Names list_replaceable_files(const fs::path& directory, std::string_view command, bool overwrite) {
  if (!holds_data(directory / run_metadata_file)) return {};
  Record previous;
  try {
    previous = read_run_metadata(directory);
  } catch (const InputError& error) {
    throw OutputError(fmt::format("{}; set `output` to another directory", error.what()));
  }
  if (previous.text("command") != command) {
    throw OutputError(
        fmt::format("{} holds a result of another command ({}); set `output` to another directory",
                    directory.string(), previous.text("command")));
  }
  if (!overwrite) throw_already_exists(directory / run_metadata_file);
  return list_run_files(previous);
}

OverwritePolicy add_recorded_inputs(OverwritePolicy policy, const Record& record) {
  for (const auto& [key, value] : record.entries()) {
    if (key.starts_with("inputs/") && key.ends_with("/path")) {
      policy.input_paths.push_back(record.text(key));
    }
  }
  return policy;
}

bool is_run_input(const fs::path& path, const OverwritePolicy& policy) {
  return std::ranges::any_of(policy.input_paths, [&](const std::string& input) {
    std::error_code ignored;
    return fs::equivalent(path, input, ignored);
  });
}

void validate_not_input(const fs::path& path, const OverwritePolicy& policy) {
  if (!is_run_input(path, policy)) return;
  throw OutputError(
      fmt::format("{} is an input of this run; set `output` to another path", path.string()));
}

/// Checks that `command` may write `files` to `directory`.
/// @return the files of the previous result
Names validate_output_files(const fs::path& directory, std::string_view command, const Names& files,
                            const OverwritePolicy& policy) {
  Names previous = list_replaceable_files(directory, command, policy.overwrite);
  for (const std::string& name : files) {
    const fs::path path = directory / name;
    if (!holds_data(path)) continue;
    validate_not_input(path, policy);
    if (std::ranges::contains(previous, name)) continue;
    throw OutputError(fmt::format(
        "{} exists already, and no previous run wrote it, so `overwrite` does not apply; move it, "
        "or set `output` to another directory",
        path.string()));
  }
  return previous;
}

/// Removes the files `names`, except inputs, and the subdirectories that this leaves empty.
void remove_run_files(const fs::path& directory, const Names& names,
                      const OverwritePolicy& policy) {
  for (const std::string& name : names) {
    if (!is_run_input(directory / name, policy)) fs::remove(directory / name);
    if (const fs::path parent = fs::path(name).parent_path(); !parent.empty()) {
      std::error_code not_empty;
      fs::remove(directory / parent, not_empty);
    }
  }
}

/// Removes the results in subdirectories, such as `compare/`, that were computed from the run in
/// `directory` or from one of its groups.
void remove_derived_results(const fs::path& directory, const OverwritePolicy& policy) {
  for (const auto& entry : fs::directory_iterator(directory)) {
    const auto metadata = entry.is_symlink() ? std::nullopt : find_run_metadata(entry.path());
    if (!metadata) continue;
    if (metadata->find("group") != nullptr) remove_derived_results(entry.path(), policy);
    if (metadata->find("settings/run") == nullptr) continue;
    const fs::path name = entry.path().filename();
    std::error_code ignored;
    if (name == metadata->text("command") ||
        fs::equivalent(metadata->text("settings/run"), directory, ignored)) {
      remove_run_files(entry.path(), list_run_files(*metadata), policy);
      fs::remove(entry.path(), ignored);
    }
  }
}

/// Sanitises a group's label, and makes it unique on case-insensitive file systems.
std::string make_directory_name(const std::string& group, std::set<std::string>& used_names) {
  constexpr std::size_t max_length = 80;
  std::string base = group.substr(0, max_length);
  std::ranges::replace_if(base, [](char c) { return !is_letter_or_digit(c) && c != '-'; }, '_');
  for (int suffix = 1;; ++suffix) {
    std::string name = suffix == 1 ? base : fmt::format("{}_{}", base, suffix);
    if (!name.empty() && used_names.insert(to_lower_case(name)).second) return name;
  }
}

Names list_column_types(const Table& table) {
  static constexpr std::array names{"text", "float", "double", "integer"};
  static_assert(names.size() == std::variant_size_v<ColumnValues>);
  Names types;
  for (const Column& column : table.columns) types.emplace_back(names[column.values.index()]);
  return types;
}

/// Writes `result` into an empty directory, and returns its files, `run.json` last.
Names write_result(const Result& result, const fs::path& directory, const RunContext& run) {
  Record record;
  record.set("format_version", run_format_version);
  const Record full = result.make_full_record();
  for (const auto& [key, value] : full.entries()) record.set(key, value);

  Names files;
  for (const auto& [name, table] : result.tables) {
    write_file(directory / files.emplace_back(name + ".tsv"),
               [&](const TextSink& sink) { write_table(table, sink, run); });
    record.set("contents/tables/" + name, list_column_types(table));
  }
  Names matrices;
  for (const auto& [name, matrix] : result.matrices) {
    const fs::path path =
        directory / files.emplace_back(make_matrix_file_name(name, result.record));
    if (path.extension() == ".h5ad") {
      write_h5ad_matrix(path, matrix, run);
    } else {
      write_file(path, [&](const TextSink& sink) { write_matrix(matrix, sink, run); });
    }
    matrices.push_back(name);
  }
  Names others;
  for (const auto& [name, content] : result.files) {
    write_text_file(directory / files.emplace_back(name), content);
    others.push_back(name);
  }
  const Names groups = make_group_directory_names(result);
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Result& group = result.groups[index];
    const fs::path name = groups[index];
    fs::create_directory(directory / name);
    for (const auto& file : write_result(group, directory / name, run))
      files.push_back(name / file);
  }
  files.emplace_back(run_metadata_file);
  record.set("contents/matrices", matrices);
  record.set("contents/others", others);
  record.set("contents/groups", groups);
  record.set("contents/files", files);
  write_text_file(directory / run_metadata_file, record.to_json());
  return files;
}

}  // namespace

Names make_group_directory_names(const Result& result) {
  Names directories;
  std::set<std::string> used_names;
  for (const Result& group : result.groups)
    directories.push_back(make_directory_name(group.group, used_names));
  return directories;
}

void check_run_directory(const fs::path& directory, std::string_view command,
                         const Names& main_files, const OverwritePolicy& policy) {
  recover_staging_directories(directory);
  const StagingDirectory write_probe(directory);
  validate_output_files(directory, command, main_files, policy);
}

void write_run_directory(const Result& result, const fs::path& directory,
                         const OverwritePolicy& policy, const RunContext& run) try {
  const OverwritePolicy full_policy = add_recorded_inputs(policy, result.record);
  check_run_directory(directory, result.command, {}, full_policy);
  StagingDirectory staging(directory);
  const Names files = write_result(result, staging.path(), run);
  Names previous;
  try {
    previous = validate_output_files(directory, result.command, files, full_policy);
  } catch (const OutputError& conflict) {
    throw OutputError(fmt::format("{}. The result is in {} instead", conflict.what(),
                                  staging.make_persistent().string()));
  }
  if (!previous.empty()) remove_derived_results(directory, full_policy);
  std::erase_if(previous,
                [&](const std::string& name) { return std::ranges::contains(files, name); });
  remove_run_files(directory, previous, full_policy);
  staging.commit();
} catch (const fs::filesystem_error& error) {
  throw OutputError(error.what());
}

void check_output_file(const fs::path& path, const OverwritePolicy& policy) {
  if (!holds_data(path)) return;
  validate_not_input(path, policy);
  const fs::path target = fs::canonical(path);
  const auto metadata = find_run_metadata(target.parent_path());
  if (metadata && std::ranges::contains(list_run_files(*metadata), target.filename().string())) {
    throw OutputError(fmt::format("{} is a file of the run in {}; set `output` to another path",
                                  path.string(), target.parent_path().string()));
  }
  if (!policy.overwrite) throw_already_exists(path);
}

void write_output_file(const Result& result, const fs::path& path,
                       const OverwritePolicy& policy) try {
  check_output_file(path, add_recorded_inputs(policy, result.record));
  const std::string& content = result.files.begin()->second;
  // A rename would bypass the open descriptor of a pipe, a device or a redirected /dev/stdout.
  if (fs::exists(path) && !holds_data(path)) return write_text_file(path, content);
  const fs::path parent = fs::absolute(path).parent_path();
  recover_staging_directories(parent);
  const StagingDirectory staging(parent);
  write_text_file(staging.path() / "file", content);
  commit_file(staging.path() / "file", path);
} catch (const fs::filesystem_error& error) {
  throw OutputError(error.what());
}

}  // namespace regwire
