#include "run/command.hpp"

#include <chrono>
#include <cmath>

#include "core/memory_monitor.hpp"

namespace regwire {

Result run_with_metadata(std::string_view name, const OptionList& options, const RunContext& run,
                         const std::function<Result()>& compute_result) {
  options.validate();
  // Recorded first, because `compute_result` may move the inputs out of the request.
  Record settings;
  options.record_settings(settings);
  settings.set("settings/seed", static_cast<std::int64_t>(run.seed()));
  settings.set("settings/threads", run.threads());

  const MemoryMonitor memory;
  const auto start = std::chrono::steady_clock::now();
  Result result = compute_result();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  const auto add_metadata = [&](Result& target) {
    target.command = name;
    // A setting that was resolved from the data takes precedence over the unset request value.
    for (const auto& [key, value] : settings.entries()) {
      if (target.record.find(key) == nullptr) target.record.set(key, value);
    }
    target.record.set("seconds", std::round(elapsed.count() * 1000) / 1000);
    target.record.set("peak_memory_mb", std::round(memory.get_peak_megabytes()));
  };
  add_metadata(result);
  std::ranges::for_each(result.groups, add_metadata);
  return result;
}

}  // namespace regwire
