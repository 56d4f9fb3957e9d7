#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// The version of the run directory's layout, stored in `run.json`.
inline constexpr int run_format_version = 1;

inline constexpr const char* run_metadata_file = "run.json";

/// The file of the matrix `name`: h5ad if the run's setting `matrix_format` says so, and otherwise
/// TSV.
[[nodiscard]] std::string make_matrix_file_name(const std::string& name, const Record& metadata);

/// Reads the `run.json` of a run directory.
/// @throws InputError if it is absent, malformed or of a later format version
[[nodiscard]] Record read_run_metadata(const std::filesystem::path& directory);

/// Reads one table of a run. Returns nothing if `directory` has no readable run with that table.
[[nodiscard]] std::optional<Table> find_run_table(const std::filesystem::path& directory,
                                                  const std::string& name, const RunContext& run);

/// Returns `input.data` if it is set, and otherwise reads the run directory `input.path`.
/// @throws InputError
[[nodiscard]] std::shared_ptr<const Result> load_run(const ResultInput& input,
                                                     const RunContext& run);

}  // namespace regwire
