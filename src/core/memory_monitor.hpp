#pragma once

#include <atomic>
#include <thread>

namespace regwire {

/// Measures the peak memory of the work between its construction and `get_peak_megabytes`. The heap
/// and the previous peak of a host process, such as a Python session, are excluded.
class MemoryMonitor {
 public:
  MemoryMonitor();

  [[nodiscard]] double get_peak_megabytes() const;

 private:
  double initial_heap_;
  double initial_peak_;
  std::atomic<double> sampled_peak_;
  std::jthread
      sampler_;  ///< Runs only if a previous peak hides this one from the kernel's counter.
};

}  // namespace regwire
