#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "regwire/core/types.hpp"

namespace regwire {

/// The results of a run's completed tasks, appended to a hidden file in its output directory. Each
/// entry has a checksum, so an entry that a crash truncated is computed again. Not thread-safe.
class CheckpointLog {
 public:
  /// Returns a hash of everything that determines the task results, or nothing if the run is not
  /// reproducible. It may be slow: it is called at most once, before the first read or write.
  using IdentityFunction = std::function<std::optional<std::uint64_t>()>;

  /// @param checkpoint_delay no checkpoint is due until this time has elapsed since construction,
  ///   so that a short run does no disk I/O
  CheckpointLog(std::filesystem::path directory, IdentityFunction compute_identity,
                std::chrono::milliseconds checkpoint_delay = std::chrono::seconds(1));

  [[nodiscard]] bool is_due() const { return std::chrono::steady_clock::now() >= due_time_; }

  /// The result that a previous run with the same identity stored for this task.
  [[nodiscard]] std::optional<std::string> find(std::string_view batch_key, Index task);

  /// A write failure disables further checkpoints, but does not fail the run.
  void append(std::string_view batch_key, Index task, std::string_view bytes);

  /// Deletes every checkpoint file in the directory. Call it after the result is saved.
  void remove_files();

  /// The number of task results that `find` has returned.
  [[nodiscard]] Index resumed_count() const { return resumed_count_; }
  [[nodiscard]] bool has_checkpoints() const { return resumed_count_ > 0 || has_appended_; }

 private:
  void open_file();

  std::filesystem::path directory_;
  IdentityFunction compute_identity_;
  std::chrono::steady_clock::time_point due_time_;
  bool has_previous_logs_;
  std::filesystem::path file_;  ///< Empty until opened, and if the run has no identity.
  std::unordered_map<std::uint64_t, std::uint64_t> offsets_;
  bool is_writable_ = true;
  bool has_appended_ = false;
  Index resumed_count_ = 0;
};

}  // namespace regwire
