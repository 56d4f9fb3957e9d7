#include "core/system.hpp"

#include <vector>

#include <gtest/gtest.h>

#include "core/memory_monitor.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

TEST(CpuQuota, IsTheMinimumOverTheOwnCgroupAndItsAncestors) {
  testing::Scratch root;
  root.write("proc/self/cgroup", "0::/slurm/job/step\n");
  root.write("sys/fs/cgroup/other/cpu.max", "100000 100000\n");
  root.write("sys/fs/cgroup/slurm/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(read_cpu_quota(root.path("")), std::nullopt);
  root.write("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
  root.write("sys/fs/cgroup/slurm/job/cpu.max", "250000 100000\n");
  EXPECT_EQ(read_cpu_quota(root.path("")), 3);
}

TEST(CpuQuota, IsReadUnderCgroupVersion1) {
  testing::Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job/task\n");
  for (const auto& [group, quota] :
       {std::pair("job/task", "-1"), std::pair("job", "100000"), std::pair("other", "50000")}) {
    root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us", quota);
    root.write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "50000");
  }
  EXPECT_EQ(read_cpu_quota(root.path("")), 2);
}

TEST(MemoryMonitor, ExcludesTheHeapAndThePeakBeforeItsConstruction) {
  constexpr std::size_t megabyte = 1 << 20;
  const std::vector<char> retained(100 * megabyte, 1);
  EXPECT_EQ(std::vector<char>(200 * megabyte, 1).back(), 1);
  const MemoryMonitor monitor;
  const double initial_peak = monitor.get_peak_megabytes();
  EXPECT_LT(initial_peak, read_process_megabytes("VmRSS") - 95);
  const std::vector<char> allocated(64 * megabyte, 1);
  EXPECT_NEAR(monitor.get_peak_megabytes() - initial_peak, 64, 20);
}

}  // namespace
}  // namespace regwire
