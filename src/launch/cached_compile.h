// Takes one compile of another build system through the cache.
#pragma once

#include "invocation.h"
#include "kflags/cache/cache.h"

namespace kflags {

struct LaunchReport {
  Launched outcome;
  std::string reason = {};  // Why the compiler ran.
  int exitCode = 0;
  std::vector<Diagnostic> errors = {};  // Lines that change or freeze a switch; not yet printed.
};

// Writes and prints what the compiler would. Throws Uncacheable, or an Error, before it has printed
// anything.
LaunchReport compileThroughCache(const Invocation& invocation, Cache& cache);

}  // namespace kflags
