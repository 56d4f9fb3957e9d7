#include "run/load_run.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "io/h5ad_matrix.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

std::string read_file_content(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(fmt::format("cannot read {}", path.string()));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

/// `run.json` is untrusted input, so a name in it must not lead out of `directory`.
fs::path resolve_listed_file(const fs::path& directory, const std::string& name) {
  if (name.empty() || name == "." || name == ".." || name.contains('/')) {
    throw InputError(fmt::format("{} lists '{}', which is not the name of a file in its directory",
                                 (directory / run_metadata_file).string(), name));
  }
  return directory / name;
}

Table make_table_schema(const Names& types) {
  Table schema;
  for (const std::string& type : types) {
    if (type == "float") {
      schema.add("", std::vector<float>{});
    } else if (type == "double") {
      schema.add("", std::vector<double>{});
    } else if (type == "integer") {
      schema.add("", std::vector<std::int64_t>{});
    } else {
      schema.add("", TextColumn{});
    }
  }
  return schema;
}

Result load_directory(const fs::path& directory, bool is_group, const RunContext& run) {
  constexpr std::string_view tables = "contents/tables/";
  const Record metadata = read_run_metadata(directory);
  Result result;
  result.command = metadata.text("command");
  result.group = metadata.text("group");
  result.summary = metadata.text("summary");
  result.notes = metadata.names("notes");
  result.warnings = metadata.names("warnings");
  const Record derived_fields = result.make_full_record();
  for (const auto& [key, value] : metadata.entries()) {
    if (key.starts_with(tables)) {
      const std::string name = key.substr(tables.size());
      result.tables[name] = read_written_table(resolve_listed_file(directory, name + ".tsv"),
                                               make_table_schema(metadata.names(key)), run);
    } else if (key != "format_version" && !key.starts_with("contents/") &&
               derived_fields.find(key) == nullptr) {
      result.record.set(key, value);
    }
  }
  for (const std::string& name : metadata.names("contents/matrices")) {
    const fs::path path = resolve_listed_file(directory, make_matrix_file_name(name, metadata));
    result.matrices[name] =
        path.extension() == ".h5ad" ? read_h5ad_matrix(path, run) : read_written_matrix(path, run);
  }
  for (const std::string& name : metadata.names("contents/others")) {
    // No computation reads these files, so a missing one, such as a moved report, is skipped.
    const fs::path path = resolve_listed_file(directory, name);
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
      result.files[name] = read_file_content(path);
    }
  }
  if (is_group) return result;
  for (const std::string& name : metadata.names("contents/groups")) {
    result.groups.push_back(load_directory(resolve_listed_file(directory, name), true, run));
  }
  return result;
}

}  // namespace

std::string make_matrix_file_name(const std::string& name, const Record& metadata) {
  return name + (metadata.text("settings/matrix_format") == "h5ad" ? ".h5ad" : ".tsv");
}

Record read_run_metadata(const fs::path& directory) {
  const fs::path path = directory / run_metadata_file;
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw InputError(fmt::format("{} is not the directory of a completed run: it has no run.json",
                                 directory.string()));
  }
  Record record;
  try {
    record = Record::from_json(read_file_content(path));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
  const double version = record.number("format_version");
  if (version > run_format_version) {
    throw InputError(
        fmt::format("{} has format version {}, from regwire {}, but this version reads up to {}; "
                    "upgrade regwire",
                    directory.string(), version, record.text("version"), run_format_version));
  }
  if (!(version >= 1)) {
    throw InputError(
        fmt::format("{} is not regwire run metadata: it has no format_version", path.string()));
  }
  return record;
}

std::optional<Table> find_run_table(const fs::path& directory, const std::string& name,
                                    const RunContext& run) try {
  const Names types = read_run_metadata(directory).names("contents/tables/" + name);
  if (types.empty()) return {};
  return read_written_table(directory / (name + ".tsv"), make_table_schema(types), run);
} catch (const InputError&) {
  return {};
}

std::shared_ptr<const Result> load_run(const ResultInput& input, const RunContext& run) {
  if (input.data) return input.data;
  return std::make_shared<Result>(load_directory(input.path, false, run));
}

}  // namespace regwire
