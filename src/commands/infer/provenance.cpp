#include "commands/infer/provenance.hpp"

#include <filesystem>

#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"

namespace regwire {

std::string read_source_checksum(const TableInput& prior) {
  if (prior.data) return {};
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(prior.path, error);
  if (error || !path.filename().string().starts_with("edges.")) return {};
  try {
    return read_run_metadata(path.parent_path()).text("inputs/expression/checksum");
  } catch (const InputError&) {
    return {};  // The directory is not one of our runs.
  }
}

}  // namespace regwire
