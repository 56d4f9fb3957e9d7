#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/checkpoint_log.hpp"
#include "run/command.hpp"

namespace regwire {

/// `list_input_files`, extended to run directories. Empty for a pipe.
[[nodiscard]] std::vector<std::filesystem::path> list_regular_input_files(
    const std::filesystem::path& path);

/// Opens the checkpoint log of a configured command that saves to `directory`. Checkpoints are
/// shared only between runs with the same version, settings, seed and input content. A run that
/// reads a pipe writes none.
[[nodiscard]] std::shared_ptr<CheckpointLog> open_checkpoint_log(
    const Command& command, std::uint64_t seed, const std::filesystem::path& directory);

}  // namespace regwire
