#include <sched.h>

#include "command_line.hpp"

namespace {

cpu_set_t allowed_cpus;
bool is_affinity_narrowed = false;

/// OpenBLAS starts a thread for each allowed CPU when it is loaded. regwire does not use them, and
/// each spins for a tenth of a second, or forever if it cannot map its buffer under `ulimit -v`.
/// With one allowed CPU it starts none. The environment cannot be changed this early.
void narrow_affinity(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  if (sched_getaffinity(0, sizeof(allowed_cpus), &allowed_cpus) != 0) return;
  cpu_set_t current_cpu;
  CPU_ZERO(&current_cpu);
  CPU_SET(sched_getcpu(), &current_cpu);
  is_affinity_narrowed = sched_setaffinity(0, sizeof(current_cpu), &current_cpu) == 0;
}

// Runs before the initialisers of shared libraries.
[[gnu::section(".preinit_array"), gnu::used]] auto* const preinitialiser = &narrow_affinity;

}  // namespace

int main(int argc, char** argv) {
  if (is_affinity_narrowed) sched_setaffinity(0, sizeof(allowed_cpus), &allowed_cpus);
  return regwire::run_command_line(argc, argv);
}
