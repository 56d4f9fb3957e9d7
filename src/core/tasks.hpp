#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// Computes independent, checkpointed tasks, such as bootstraps or blocks of targets, in parallel.
/// A batch is identified by its call order, so do not call this inside a task of `parallel_for`.
/// Calls inside `compute_task` are allowed.
/// @param stage the progress label, which is also part of the checkpoint key
/// @param compute_task must depend only on the run's inputs and on its argument
/// @return the serialised results in task order
[[nodiscard]] std::vector<std::string> compute_task_bytes(
    const RunContext& run, std::string_view stage, Index task_count,
    const std::function<std::string(Index)>& compute_task);

/// As `compute_task_bytes`, but one task at a time, each with all threads. Batches nested in such a
/// task, such as those of one group of samples, are checkpointed too.
[[nodiscard]] std::vector<std::string> compute_tasks_sequentially(
    const RunContext& run, std::string_view stage, Index task_count,
    const std::function<std::string(Index)>& compute_task);

/// `compute_task_bytes` for results that are arrays of trivially copyable values.
template <typename Value>
  requires std::is_trivially_copyable_v<Value>
[[nodiscard]] std::vector<std::vector<Value>> compute_tasks(
    const RunContext& run, std::string_view stage, Index task_count,
    const std::function<std::vector<Value>(Index)>& compute_task) {
  auto serialized = compute_task_bytes(run, stage, task_count, [&](Index task) {
    const std::vector<Value> values = compute_task(task);
    return std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
  });
  std::vector<std::vector<Value>> results;
  for (std::string& bytes : serialized) {
    auto& values = results.emplace_back(bytes.size() / sizeof(Value));
    bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(Value));
    std::string().swap(bytes);
  }
  return results;
}

}  // namespace regwire
