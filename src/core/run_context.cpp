#include "regwire/core/run_context.hpp"

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "core/blas_runtime.hpp"
#include "core/system.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto callback_interval = std::chrono::milliseconds(50);

thread_local bool is_inside_task = false;

/// Stores the exception of the lowest task index, so that errors do not depend on timing.
class FirstFailure {
 public:
  void capture_exception(Index task) {
    const std::scoped_lock lock(mutex_);
    if (!error_ || task < task_) {
      error_ = std::current_exception();
      task_ = task;
    }
    has_failed_ = true;
  }
  [[nodiscard]] bool has_failed() const { return has_failed_; }
  void rethrow_if_failed() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr error_;
  Index task_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace

struct RunContext::State {
  RunSettings settings;
  SerialBlas serial_blas;
  std::thread::id owner_thread = std::this_thread::get_id();
  std::atomic<bool> is_cancelled = false;
  Clock::time_point last_poll;
  Clock::time_point last_report;
  std::optional<boost::asio::thread_pool> pool;

  void notify_callback(const Progress& progress) {
    if (settings.on_progress && std::this_thread::get_id() == owner_thread && !is_cancelled) {
      // Separate timers, so that frequent cancellation polls do not suppress progress reports.
      Clock::time_point& last = progress.total > 0 ? last_report : last_poll;
      const bool is_stage_boundary =
          progress.total > 0 && (progress.done == 0 || progress.done == progress.total);
      const auto now = Clock::now();
      if (is_stage_boundary || now - last >= callback_interval) {
        last = now;
        if (!settings.on_progress(progress)) is_cancelled = true;
      }
    }
    if (is_cancelled) throw Cancelled();
  }
};

RunContext::RunContext() : RunContext(RunSettings{}) {}

RunContext::RunContext(RunSettings settings) : state_(std::make_shared<State>()) {
  if (settings.threads < 0) {
    throw UsageError(
        fmt::format("`threads` must be 0 (all available) or more, not {}", settings.threads));
  }
  if (settings.threads == 0) settings.threads = get_available_thread_count();
  settings.threads = reserve_blas_buffers(settings.threads);
  state_->settings = std::move(settings);
}

int RunContext::threads() const { return state_->settings.threads; }
std::uint64_t RunContext::seed() const { return state_->settings.seed; }
CheckpointStore* RunContext::checkpoint_store() const {
  return state_->settings.checkpoint_store.get();
}

void RunContext::throw_if_cancelled() const { state_->notify_callback({}); }

void RunContext::report_progress(const Progress& progress) const {
  state_->notify_callback(is_inside_task ? Progress{} : progress);
}

void RunContext::parallel_for(Index count, const std::function<void(Index)>& task,
                              std::string_view stage) const {
  // A single task does not set `is_inside_task`, so loops nested in it run in parallel.
  if (is_inside_task || count <= 1) {
    for (Index index = 0; index < count; ++index) {
      throw_if_cancelled();
      task(index);
    }
    return;
  }

  std::atomic<Index> next_index = 0;
  std::atomic<Index> done_count = 0;
  FirstFailure failure;
  const auto report_completed = [&] {
    state_->notify_callback({stage, done_count, stage.empty() ? 0 : count});
  };
  const auto run_worker = [&] {
    is_inside_task = true;
    while (!failure.has_failed()) {
      const Index index = next_index++;
      if (index >= count) break;
      try {
        report_completed();
        task(index);
        ++done_count;
      } catch (...) {
        failure.capture_exception(index);
      }
    }
    is_inside_task = false;
  };

  report_completed();  // Before any worker starts, so that a stage always begins at 0.
  if (threads() > 1 && !state_->pool) state_->pool.emplace(threads() - 1);
  std::vector<std::future<void>> workers;
  for (Index worker = 1; worker < std::min<Index>(threads(), count); ++worker) {
    std::packaged_task<void()> worker_task(run_worker);
    workers.push_back(worker_task.get_future());
    boost::asio::post(*state_->pool,
                      [worker_task = std::move(worker_task)]() mutable { worker_task(); });
  }
  run_worker();
  for (const auto& worker : workers) {
    while (worker.wait_for(callback_interval) != std::future_status::ready) {
      try {
        report_completed();
      } catch (...) {
        failure.capture_exception(count);
      }
    }
  }
  failure.rethrow_if_failed();
  report_completed();
}

void RunContext::parallel_blocks(Index count, Index block_size,
                                 const std::function<void(Index, Index)>& task,
                                 std::string_view stage) const {
  parallel_for((count + block_size - 1) / block_size,
               [&](Index block) {
                 const Index first = block * block_size;
                 task(first, std::min(block_size, count - first));
               },
               stage);
}

}  // namespace regwire
