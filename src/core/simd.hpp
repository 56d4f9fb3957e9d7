#pragma once

/// Compiles a profiled loop for several instruction sets and selects one at start-up.
/// Only code inlined into the function benefits, so write plain loops rather than Eigen
/// expressions.
#if defined(__x86_64__) && defined(__linux__) && defined(__GNUC__) && !defined(__clang__)
#define REGWIRE_VECTORISED \
  __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define REGWIRE_VECTORISED
#endif
