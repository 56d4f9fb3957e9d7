#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "regwire/core/matrix.hpp"

namespace regwire {

/// The progress of a stage. `total` is 0 when the callback is only polled for cancellation.
struct Progress {
  std::string_view stage;
  Index done = 0;
  Index total = 0;
};

/// Returns false to cancel the run. Called only on the thread that constructed the `RunContext`.
using ProgressCallback = std::function<bool(const Progress&)>;

class CheckpointStore;

struct RunSettings {
  int threads = 0;  ///< 0 uses all CPUs allocated to the process. Results do not depend on it.
  std::uint64_t seed = 1;  ///< Every random stream of the run is derived from it.
  ProgressCallback on_progress{};
  /// Set by the runner, to checkpoint or distribute the tasks of a long run.
  std::shared_ptr<CheckpointStore> checkpoint_store{};
};

/// The threads, seed and progress callback of one run. While one exists, BLAS is single-threaded.
class RunContext {
 public:
  RunContext();
  /// @throws UsageError if `settings.threads` is negative
  explicit RunContext(RunSettings settings);

  [[nodiscard]] int threads() const;
  [[nodiscard]] std::uint64_t seed() const;
  [[nodiscard]] CheckpointStore* checkpoint_store() const;

  /// Cheap, and safe on any thread.
  /// @throws Cancelled if the run should stop
  void throw_if_cancelled() const;

  /// As `throw_if_cancelled`, and reports `progress` unless called inside a task of `parallel_for`.
  void report_progress(const Progress& progress) const;

  /// Calls `task(0)` to `task(count - 1)` on the run's threads, polling for cancellation before
  /// each, and rethrows the exception of the lowest failed index. Inside a task it is a serial
  /// loop, so calls can nest.
  /// @param stage the progress label; empty to report no progress
  void parallel_for(Index count, const std::function<void(Index)>& task,
                    std::string_view stage = {}) const;

  /// `parallel_for` over the ranges [first, first + size) that cover `count` items.
  /// @param block_size must not depend on the thread count, so that partial sums do not
  void parallel_blocks(Index count, Index block_size,
                       const std::function<void(Index first, Index size)>& task,
                       std::string_view stage = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace regwire
