#pragma once

#include <filesystem>
#include <optional>

namespace regwire {

/// The minimum of the CPU affinity, the cgroup quota, `SLURM_CPUS_PER_TASK` and `OMP_NUM_THREADS`.
[[nodiscard]] int get_available_thread_count();

/// The lowest CPU quota, in cores, of the process's cgroup and its ancestors, under cgroup v1 or
/// v2.
/// @param root the directory that contains `proc` and `sys`
[[nodiscard]] std::optional<int> read_cpu_quota(const std::filesystem::path& root = "/");

/// A field of /proc/self/status, such as "VmRSS"; 0 if it is absent.
[[nodiscard]] double read_process_megabytes(std::string_view field);

/// The peak resident set size of this process since its last `exec`.
[[nodiscard]] double get_peak_memory_megabytes();

/// The library's version, as "major.minor.patch".
[[nodiscard]] const char* get_version();

}  // namespace regwire
