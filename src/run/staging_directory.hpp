#pragma once

#include <filesystem>

namespace regwire {

/// A hidden subdirectory for files before their rename. The destructor removes it with its content.
/// It is locked while it exists, which distinguishes it from one that a killed process left.
class StagingDirectory {
 public:
  /// Creates `parent` if it is absent.
  /// @throws OutputError if `parent` is not writable
  explicit StagingDirectory(const std::filesystem::path& parent);
  ~StagingDirectory();
  StagingDirectory(const StagingDirectory&) = delete;
  StagingDirectory& operator=(const StagingDirectory&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Renames the directory to a visible name, so that the destructor does not remove it.
  /// @return the new path
  std::filesystem::path make_persistent();

  /// Moves every staged file to the same relative path in the parent, `run.json` last.
  void commit();

 private:
  std::filesystem::path path_;
  int lock_descriptor_ = -1;
};

/// Removes the staging directories that killed processes left in `parent`. A commit that was
/// interrupted is completed first.
void recover_staging_directories(const std::filesystem::path& parent);

/// Whether writing to `path` would replace stored data. It would not for a pipe, a device, an empty
/// file or a dangling symbolic link.
[[nodiscard]] bool holds_data(const std::filesystem::path& path);

/// Moves the file `source` to `destination`. A symbolic link, pipe or device is written through.
void commit_file(const std::filesystem::path& source, const std::filesystem::path& destination);

}  // namespace regwire
