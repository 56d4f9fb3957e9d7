#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// Prints a stage's progress and remaining time on standard error: one redrawn line on a terminal,
/// and otherwise a new line every 15 seconds.
class ProgressLine {
 public:
  using Writer = std::function<void(const std::string&)>;

  ProgressLine();
  /// Prints through `write`. `write` must not throw.
  ProgressLine(Writer write, bool is_terminal);
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void update(const Progress& progress);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  Writer write_;
  bool is_terminal_;
  bool is_drawn_ = false;
  std::string stage_;
  Index first_done_ = 0;
  Clock::time_point stage_start_;
  Clock::time_point next_line_;
};

}  // namespace regwire
