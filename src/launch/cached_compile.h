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

// Thrown if the compiler's wrapper forces a header, which needs these macros as -D options.
struct LacksDefinitions {
  std::vector<MacroDefinition> macros;
};

// Writes and prints what the compiler would. Throws Uncacheable, LacksDefinitions or an Error,
// before it has printed anything.
LaunchReport compileThroughCache(const Invocation& invocation, Cache& cache);

}  // namespace kflags
