// Finds the lines that change or freeze a switch, for a command that does not go through the cache.
#pragma once

#include "launched_command.h"

namespace kflags {

// Preprocesses each source of a command that compiles with a config header, and gives an error for
// each such line. Starts no process for any other command.
std::vector<Diagnostic> switchChangesOf(const LaunchedCommand& command);

// Removes what an earlier run of the command made, so that no build takes that for its result.
void removeOutputs(const LaunchedCommand& command);

}  // namespace kflags
