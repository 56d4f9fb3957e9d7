#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// Requests transparent huge pages for a large allocation that has not been written yet. With 4 KiB
/// pages, the page faults take as long as parsing the data that fill them.
inline void request_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t min_size = 16 << 20;
  if (size < min_size) return;
  const std::size_t page_offset = reinterpret_cast<std::uintptr_t>(data) % getpagesize();
  madvise(static_cast<char*>(data) - page_offset, size + page_offset, MADV_HUGEPAGE);
#endif
}

/// Takes the page faults of uninitialised memory now, on the calling thread.
inline void touch_pages(void* data, std::size_t size) {
  const std::size_t page_size = getpagesize();
  for (std::size_t offset = 0; offset < size; offset += page_size)
    static_cast<volatile char*>(data)[offset] = 0;
}

/// Resizes the empty vector `values` on huge pages, whose faults are taken in parallel.
template <typename Value>
void resize_on_huge_pages(std::vector<Value>& values, std::size_t size, const RunContext& run) {
  constexpr Index bytes_per_task = 8 << 20;
  values.reserve(size);
  request_huge_pages(values.data(), size * sizeof(Value));
  run.parallel_blocks(static_cast<Index>(size * sizeof(Value)), bytes_per_task,
                      [&](Index offset, Index byte_count) {
                        touch_pages(reinterpret_cast<char*>(values.data()) + offset, byte_count);
                      });
  values.resize(size);
}

}  // namespace regwire
