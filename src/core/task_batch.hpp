#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/checkpoint_log.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire {

class TaskBatch;

/// Receives each batch before its local execution, and may set task results computed elsewhere.
using TaskExecutor = std::function<void(TaskBatch&)>;

/// The checkpoint log and the external executor of one run. Either may be absent.
class CheckpointStore {
 public:
  explicit CheckpointStore(std::shared_ptr<CheckpointLog> log, TaskExecutor executor = {})
      : log_(std::move(log)), executor_(std::move(executor)) {}

  [[nodiscard]] bool has_executor() const { return static_cast<bool>(executor_); }

 private:
  friend class TaskBatch;

  /// `next_batch_index` increments in call order, and restarts at 0 inside each sequential task.
  struct Scope {
    std::string key_prefix;
    int next_batch_index = 0;
  };

  std::shared_ptr<CheckpointLog> log_;
  TaskExecutor executor_;
  Scope scope_;
};

/// The tasks of one call of `compute_task_bytes` or `compute_tasks_sequentially`.
class TaskBatch {
 public:
  using TaskFunction = std::function<std::string(Index)>;

  TaskBatch(const RunContext& run, std::string_view stage, Index task_count,
            const TaskFunction& task_function, bool is_sequential);

  /// Identical in every run of the same request, on any machine. The key of a batch nested in task
  /// `t` starts with this key, then `t` and a slash.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] bool is_sequential() const { return is_sequential_; }
  [[nodiscard]] Index task_count() const { return std::ssize(results_); }
  [[nodiscard]] std::vector<Index> list_pending_tasks() const;
  [[nodiscard]] const std::string& get_result(Index task) const { return results_.at(task); }

  /// Thread-safe unless the batch is sequential.
  [[nodiscard]] std::string compute_result(Index task) const;
  void set_result(Index task, std::string bytes);

  /// Reports the number of completed tasks.
  /// @throws Cancelled if the run should stop
  void report_progress() const;

  /// Takes results from the log, then from the executor, and computes the remaining ones.
  [[nodiscard]] std::vector<std::string> collect_results();

 private:
  void compute_pending_tasks();
  void write_checkpoints_if_due();

  const RunContext& run_;
  std::string_view stage_;
  const TaskFunction& task_function_;
  bool is_sequential_;
  CheckpointStore* store_;
  std::string key_;
  std::vector<std::string> results_;
  std::vector<bool> is_complete_;
  std::vector<Index> unlogged_tasks_;
  std::mutex mutex_;
};

}  // namespace regwire
