#include "core/blas_runtime.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include "core/system.hpp"
#include "regwire/core/errors.hpp"

extern "C" int openblas_get_num_threads();
extern "C" void openblas_set_num_threads(int threads);
extern "C" [[gnu::weak]] void* blas_memory_alloc(int position);
extern "C" [[gnu::weak]] void blas_memory_free(void* buffer);

namespace regwire {
namespace {

std::mutex blas_mutex;
int serial_blas_count = 0;
int previous_blas_thread_count = 1;
int reserved_buffer_count = 0;

/// The address space that the process may still map; infinite without a limit.
double get_free_address_space_megabytes() {
  double megabytes = std::numeric_limits<double>::infinity();
  for (const auto& [resource, field] :
       {std::pair(RLIMIT_AS, "VmSize"), std::pair(RLIMIT_DATA, "VmData")}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    megabytes = std::min(
        megabytes, static_cast<double>(limit.rlim_cur) / (1 << 20) - read_process_megabytes(field));
  }
  return megabytes;
}

}  // namespace

SerialBlas::SerialBlas() {
  const std::scoped_lock lock(blas_mutex);
  if (serial_blas_count++ > 0) return;
  previous_blas_thread_count = openblas_get_num_threads();
  if (previous_blas_thread_count > 1) openblas_set_num_threads(1);
}

SerialBlas::~SerialBlas() {
  const std::scoped_lock lock(blas_mutex);
  if (--serial_blas_count == 0 && previous_blas_thread_count > 1) {
    openblas_set_num_threads(previous_blas_thread_count);
  }
}

int reserve_blas_buffers(int thread_count) {
  // The largest BUFFER_SIZE of OpenBLAS on x86-64, with its alignment.
  constexpr double buffer_megabytes = 130;
  // A further thread also maps a stack and a malloc arena. Threads get a quarter of the free space.
  constexpr double megabytes_per_thread = 4 * (buffer_megabytes + 8 + 64);
  const std::scoped_lock lock(blas_mutex);
  const double free_megabytes = get_free_address_space_megabytes();
  if (std::isinf(free_megabytes) || blas_memory_alloc == nullptr) return thread_count;
  if (reserved_buffer_count == 0 && free_megabytes < buffer_megabytes) {
    throw Error(
        fmt::format("out of memory: OpenBLAS needs {:.0f} MB of address space, and the process "
                    "limit (ulimit -v "
                    "or -d) leaves {:.0f} MB; raise the limit",
                    buffer_megabytes, free_megabytes));
  }
  const double affordable_count =
      std::max(1, reserved_buffer_count) + free_megabytes / megabytes_per_thread;
  thread_count = static_cast<int>(std::clamp<double>(affordable_count, 1, thread_count));
  if (thread_count > reserved_buffer_count) {
    // A freed buffer stays mapped, and the next call reuses it.
    std::vector<void*> buffers(thread_count);
    for (void*& buffer : buffers) buffer = blas_memory_alloc(0);
    std::ranges::for_each(buffers, blas_memory_free);
    reserved_buffer_count = thread_count;
  }
  return thread_count;
}

}  // namespace regwire
