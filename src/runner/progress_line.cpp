#include "runner/progress_line.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "core/format.hpp"

namespace regwire {
namespace {

using namespace std::chrono_literals;
constexpr const char* erase_line = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine()
    : ProgressLine([](const std::string& text) { std::cerr << text; }, isatty(STDERR_FILENO) != 0) {
}

ProgressLine::ProgressLine(Writer write, bool is_terminal)
    : write_(std::move(write)), is_terminal_(is_terminal) {}

void ProgressLine::update(const Progress& progress) {
  if (progress.total == 0) return;
  const auto now = Clock::now();
  if (progress.stage != stage_ || progress.done <= first_done_) {
    stage_ = progress.stage;
    first_done_ = progress.done;
    stage_start_ = now;
    next_line_ = now + (is_terminal_ ? 0s : 1s);
  }
  if (progress.done == progress.total) {
    clear();
    stage_.clear();
    return;
  }
  if (now < next_line_) return;

  std::string line = fmt::format("{}: {} of {}", stage_, progress.done, progress.total);
  if (progress.done > first_done_) {
    const std::chrono::duration<double> elapsed = now - stage_start_;
    const double seconds_per_item =
        elapsed.count() / static_cast<double>(progress.done - first_done_);
    line += fmt::format(
        ", about {} left",
        format_duration(seconds_per_item * static_cast<double>(progress.total - progress.done)));
  }
  write_(is_terminal_ ? erase_line + line : line + "\n");
  is_drawn_ = is_terminal_;
  next_line_ = now + (is_terminal_ ? 100ms : 15s);
}

void ProgressLine::clear() {
  if (is_drawn_) write_(erase_line);
  is_drawn_ = false;
}

}  // namespace regwire
