#pragma once

namespace regwire {

/// Makes OpenBLAS single-threaded while any instance exists. The thread count is process-wide and
/// NumPy may share it, so the last instance restores it.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
};

/// OpenBLAS maps a large buffer for each concurrent call, and retries forever if that fails. Under
/// a limit on the address space (`ulimit -v` or `-d`), this maps the buffers in advance.
/// @return how many of `thread_count` threads the limit allows
/// @throws Error if it does not allow one buffer
[[nodiscard]] int reserve_blas_buffers(int thread_count);

}  // namespace regwire
