// Caches the compiler's own command in place of a wrapper that shows it, as Kokkos's nvcc_wrapper
// does. The result is then completed with all else that the wrapper would have printed.
#pragma once

#include "kflags/cache/cache.h"
#include "launched_command.h"

namespace kflags {

// The compile that the command's wrappers would run. Any other command comes back as it is.
LaunchedCommand commandBehindWrappers(LaunchedCommand command, const std::string& cacheFolder);

// For the result of such a compile, before it is delivered. Throws Uncacheable.
void completeAsWrapper(const LaunchedCommand& command, Store& store, CompileResult& result);

}  // namespace kflags
