#pragma once

#include <filesystem>
#include <memory>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Writes `result` as a run directory, with `report.html` if its command has a report.
/// @param result pass it with `std::move` to avoid a copy
/// @param overwrite allows replacing a previous result of the same command
/// @throws OutputError
void save_result(Result result, const std::filesystem::path& directory, bool overwrite = false,
                 const RunContext& run = {});

/// Reads a run directory.
/// @throws InputError
[[nodiscard]] std::shared_ptr<const Result> load_result(const ResultInput& input,
                                                        const RunContext& run = {});

}  // namespace regwire
