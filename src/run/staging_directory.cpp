#include "run/staging_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <vector>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view staging_prefix = ".regwire-writing-";
/// Present in a staging directory from the first rename of its commit on.
constexpr const char* commit_marker = ".committing";

/// Follows symbolic links, even to a target that does not exist.
fs::path resolve_links(fs::path path) {
  constexpr int max_link_count = 40;
  for (int count = 0; count < max_link_count && fs::is_symlink(path); ++count) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

void commit_staged_files(const fs::path& staging) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(staging)) {
    if (entry.is_regular_file() && entry.path().filename() != commit_marker) {
      files.push_back(entry.path().lexically_relative(staging));
    }
  }
  std::ranges::sort(files, {}, [](const fs::path& file) {
    return std::pair(file == run_metadata_file, file.filename() == run_metadata_file);
  });
  for (const fs::path& file : files) {
    const fs::path destination = staging.parent_path() / file;
    fs::create_directories(destination.parent_path());
    commit_file(staging / file, destination);
  }
}

}  // namespace

StagingDirectory::StagingDirectory(const fs::path& parent) {
  // Another process may remove the directory between its creation and the lock.
  for (std::error_code error; path_.empty() || !fs::exists(path_);) {
    if (lock_descriptor_ >= 0) close(lock_descriptor_);
    fs::create_directories(parent, error);
    std::string name = parent / fmt::format("{}XXXXXX", staging_prefix);
    if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
    if (error) {
      throw OutputError(
          fmt::format("cannot write to the directory {}: {}; set `output` to another path",
                      parent.string(), error.message()));
    }
    path_ = name;
    lock_descriptor_ = open(name.c_str(), O_RDONLY | O_CLOEXEC);
    flock(lock_descriptor_, LOCK_SH);
  }
}

StagingDirectory::~StagingDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  close(lock_descriptor_);
}

fs::path StagingDirectory::make_persistent() {
  fs::path visible =
      path_.parent_path() / ("result-" + path_.filename().string().substr(staging_prefix.size()));
  fs::rename(path_, visible);
  return visible;
}

void StagingDirectory::commit() {
  std::ofstream(path_ / commit_marker).close();
  commit_staged_files(path_);
}

void recover_staging_directories(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    if (!entry.path().filename().string().starts_with(staging_prefix)) continue;
    const int descriptor =
        open(entry.path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) continue;
    // On a file system without locks, only age shows that no process is writing.
    const bool is_abandoned =
        flock(descriptor, LOCK_EX | LOCK_NB) == 0 ||
        (errno != EWOULDBLOCK &&
         fs::file_time_type::clock::now() - entry.last_write_time(ignored) > std::chrono::hours(1));
    if (is_abandoned && fs::exists(entry.path() / commit_marker)) commit_staged_files(entry.path());
    if (is_abandoned) fs::remove_all(entry.path(), ignored);
    close(descriptor);
  }
}

bool holds_data(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::is_directory(status) ||
         (fs::is_regular_file(status) && fs::file_size(path, ignored) > 0);
}

void commit_file(const fs::path& source, const fs::path& destination) {
  if (fs::is_other(fs::status(destination))) {
    std::ofstream stream(destination, std::ios::binary);
    if (fs::file_size(source) > 0) stream << std::ifstream(source, std::ios::binary).rdbuf();
    if (!stream.flush()) throw OutputError(fmt::format("cannot write {}", destination.string()));
    return;
  }
  const fs::path target = resolve_links(destination);
  std::error_code error;
  fs::rename(source, target, error);
  if (error != std::errc::cross_device_link) {
    if (error) throw fs::filesystem_error("cannot rename", source, target, error);
    return;
  }
  const StagingDirectory staging(target.parent_path());
  fs::copy_file(source, staging.path() / "file");
  fs::rename(staging.path() / "file", target);
}

}  // namespace regwire
