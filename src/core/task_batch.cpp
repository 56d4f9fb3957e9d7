#include "core/tasks.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/task_batch.hpp"

namespace regwire {

namespace {

thread_local bool is_inside_parallel_task = false;

template <typename Value>
class ScopedAssignment {
 public:
  ScopedAssignment(Value& variable, Value value)
      : variable_(variable), previous_value_(std::exchange(variable, std::move(value))) {}
  ~ScopedAssignment() { variable_ = std::move(previous_value_); }
  ScopedAssignment(const ScopedAssignment&) = delete;
  ScopedAssignment& operator=(const ScopedAssignment&) = delete;

 private:
  Value& variable_;
  Value previous_value_;
};

}  // namespace

TaskBatch::TaskBatch(const RunContext& run, std::string_view stage, Index count,
                     const TaskFunction& task_function, bool is_sequential)
    : run_(run),
      stage_(stage),
      task_function_(task_function),
      is_sequential_(is_sequential),
      // Batches nested in parallel tasks start in no fixed order, so they have no
      // reproducible key.
      store_(is_inside_parallel_task ? nullptr : run.checkpoint_store()),
      results_(count),
      is_complete_(count) {
  if (store_ == nullptr) return;
  auto& scope = store_->scope_;
  key_ = fmt::format("{}{}:{}:{}/", scope.key_prefix, scope.next_batch_index++, stage, count);
}

std::vector<Index> TaskBatch::list_pending_tasks() const {
  std::vector<Index> tasks;
  for (Index task = 0; task < task_count(); ++task) {
    if (!is_complete_[task]) tasks.push_back(task);
  }
  return tasks;
}

std::string TaskBatch::compute_result(Index task) const {
  if (is_sequential_ && store_ != nullptr) {
    const ScopedAssignment scope(store_->scope_, {fmt::format("{}{}/", key_, task)});
    return task_function_(task);
  }
  const ScopedAssignment flag(is_inside_parallel_task, true);
  return task_function_(task);
}

void TaskBatch::set_result(Index task, std::string bytes) {
  const std::scoped_lock lock(mutex_);
  results_.at(task) = std::move(bytes);
  is_complete_[task] = true;
  unlogged_tasks_.push_back(task);
  write_checkpoints_if_due();
}

void TaskBatch::report_progress() const {
  run_.report_progress(
      {stage_, std::count(is_complete_.begin(), is_complete_.end(), true), task_count()});
}

void TaskBatch::write_checkpoints_if_due() {
  if (store_ == nullptr || !store_->log_ || !store_->log_->is_due()) return;
  for (const Index task : std::exchange(unlogged_tasks_, {})) {
    store_->log_->append(key_, task, results_[task]);
  }
}

void TaskBatch::compute_pending_tasks() {
  const std::vector<Index> tasks = list_pending_tasks();
  const auto run_task = [&](Index index) {
    set_result(tasks[index], compute_result(tasks[index]));
  };
  if (!is_sequential_) {
    run_.parallel_for(std::ssize(tasks), run_task, stage_);
    return;
  }
  for (Index index = 0; index < std::ssize(tasks); ++index) {
    run_.throw_if_cancelled();
    run_task(index);
  }
}

std::vector<std::string> TaskBatch::collect_results() {
  for (Index task = 0; store_ != nullptr && store_->log_ && task < task_count(); ++task) {
    if (auto bytes = store_->log_->find(key_, task)) {
      results_[task] = std::move(*bytes);
      is_complete_[task] = true;
    }
  }
  try {
    if (store_ != nullptr && store_->executor_) store_->executor_(*this);
    compute_pending_tasks();
  } catch (...) {
    write_checkpoints_if_due();
    throw;
  }
  return std::move(results_);
}

std::vector<std::string> compute_task_bytes(
    const RunContext& run, std::string_view stage, Index count,
    const std::function<std::string(Index)>& task_function) {
  return TaskBatch(run, stage, count, task_function, false).collect_results();
}

std::vector<std::string> compute_tasks_sequentially(
    const RunContext& run, std::string_view stage, Index count,
    const std::function<std::string(Index)>& task_function) {
  return TaskBatch(run, stage, count, task_function, true).collect_results();
}

}  // namespace regwire
