#include "core/memory_monitor.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "core/system.hpp"

namespace regwire {

MemoryMonitor::MemoryMonitor()
    : initial_heap_(read_process_megabytes("RssAnon")),
      initial_peak_(get_peak_memory_megabytes()),
      sampled_peak_(read_process_megabytes("VmRSS")) {
  constexpr double tolerance_megabytes = 4;
  if (initial_peak_ <= sampled_peak_ + tolerance_megabytes) return;
  sampler_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    while (!timer.wait_for(lock, stop, std::chrono::milliseconds(10),
                           [&] { return stop.stop_requested(); })) {
      sampled_peak_ = std::max(sampled_peak_.load(), read_process_megabytes("VmRSS"));
    }
  });
}

double MemoryMonitor::get_peak_megabytes() const {
  const double process_peak = get_peak_memory_megabytes();
  const double peak = process_peak > initial_peak_
                          ? process_peak
                          : std::max(sampled_peak_.load(), read_process_megabytes("VmRSS"));
  return std::max(0.0, peak - initial_heap_);
}

}  // namespace regwire
