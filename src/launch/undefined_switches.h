// Finds the -U options of a launched command that a config header would overrule in silence. The
// header refuses a -D that disagrees by itself, but a -U leaves nothing for it to see.
#pragma once

#include "config_headers.h"

namespace kflags {

// An error for each macro of these headers that the command undefines, and does not define again.
std::vector<Diagnostic> findUndefinedSwitches(const LaunchedCommand& command,
                                              const std::vector<DescribedHeader>& headers);

// Likewise for the headers that the command forces. Reads no file unless the command has a -U.
std::vector<Diagnostic> findUndefinedSwitches(const LaunchedCommand& command);

}  // namespace kflags
