// KFLAGS_BASE_DIR, which makes the commands of two checkouts equal.
#pragma once

#include "kflags/toolchain/driver.h"
#include "launched_command.h"

namespace kflags {

// The arguments of a compile, with relative paths for the source, the folders of headers and the
// forced headers that lie below the base folder. Nothing if that changes no word.
std::optional<Strings> withRelativePaths(const LaunchedCommand& command);

// GCC would turn some paths in a relative system folder into absolute ones again, where that is
// shorter. Gives the command with the option that stops this, or nothing if there is no need.
std::optional<LaunchedCommand> keepingPathsRelative(const LaunchedCommand& command,
                                                    const CompilerFacts& facts);

}  // namespace kflags
