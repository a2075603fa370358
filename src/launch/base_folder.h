// KFLAGS_BASE_DIR, which makes the commands of two checkouts equal.
#pragma once

#include "launched_command.h"

namespace kflags {

// The arguments of a compile, with relative paths for the source, the folders of headers and the
// forced headers that lie below the base folder. Nothing if that changes no word.
std::optional<Strings> withRelativePaths(const LaunchedCommand& command);

}  // namespace kflags
