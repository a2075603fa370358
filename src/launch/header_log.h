// Learns which headers an uncached command reads, from the compile itself and with no change to its
// arguments. GCC and clang, also behind nvcc, write such a list where a variable asks for one.
#pragma once

#include "launched_sources.h"

namespace kflags {

// The variables that have the compiler put its lists into this folder, whose path has no space.
// Empty behind a compiler cache, which would take them for a part of the command, and for a
// command with dependency options of its own.
Strings headerLogVariables(const LaunchedCommand& command, const std::string& folder);

// The files in those lists and in the command's own dependency files, once the command has run.
// Runs the preprocessor where those files cannot be relied on.
Strings loggedHeaders(const LaunchedCommand& command, const std::vector<LaunchedSource>& sources,
                      const std::string& folder);

}  // namespace kflags
