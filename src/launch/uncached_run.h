// Runs a command that does not go through the cache, and holds it to the rules of its config
// headers.
#pragma once

#include "launched_command.h"

namespace kflags {

struct UncachedResult {
  int exitCode = 0;
  std::vector<Diagnostic> errors = {};  // Not yet printed. With any, the command counts as failed.
};

// Calls `onStart` just before the compiler starts. Does not return if there is nothing to do
// afterwards, as this process then becomes the compiler.
UncachedResult runUncached(LaunchedCommand command, const Strings& words,
                           const std::function<void()>& onStart);

}  // namespace kflags
