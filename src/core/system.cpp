#include "core/system.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <thread>

#include "version.hpp"

namespace regwire {
namespace {

int count_usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::thread::hardware_concurrency());
}

/// The quota that one cgroup directory sets, in cores; not positive if it sets none.
double read_cgroup_quota(const std::filesystem::path& directory) {
  double quota = 0;
  double period = 1;
  if (!(std::ifstream(directory / "cpu.max") >> quota >> period)) {
    std::ifstream(directory / "cpu.cfs_quota_us") >> quota;
    std::ifstream(directory / "cpu.cfs_period_us") >> period;
  }
  return quota / period;
}

int read_environment_integer(const char* name) {
  int number = 0;
  if (const char* text = std::getenv(name)) std::istringstream(text) >> number;
  return number;
}

}  // namespace

int get_available_thread_count() {
  int threads = std::max(1, count_usable_cores());
  for (const int limit :
       {read_cpu_quota().value_or(0), read_environment_integer("SLURM_CPUS_PER_TASK"),
        read_environment_integer("OMP_NUM_THREADS")}) {
    if (limit > 0) threads = std::min(threads, limit);
  }
  return threads;
}

std::optional<int> read_cpu_quota(const std::filesystem::path& root) {
  std::optional<int> min_quota;
  std::ifstream membership(root / "proc/self/cgroup");
  // Each line is "ID:CONTROLLERS:PATH". Under v2 the list of controllers is empty.
  for (std::string id, controllers, path; std::getline(membership, id, ':') &&
                                          std::getline(membership, controllers, ':') &&
                                          std::getline(membership, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains(",cpu,")) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const auto quota = static_cast<int>(std::ceil(read_cgroup_quota(mount / group)));
      if (quota > 0) min_quota = std::min(quota, min_quota.value_or(quota));
      if (group.empty()) break;
    }
  }
  return min_quota;
}

double read_process_megabytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string name, value; std::getline(status, name, ':') && std::getline(status, value);) {
    if (name == field) return std::stod(value) / 1024;
  }
  return 0;
}

// getrusage is unsuitable, because its maximum includes the parent process before the `exec`.
double get_peak_memory_megabytes() { return read_process_megabytes("VmHWM"); }

const char* get_version() { return project_version; }

}  // namespace regwire
