// Runs another build system's link, and puts a failure of the link guard into words.
#pragma once

#include "kflags/support/process.h"
#include "launched_command.h"

namespace kflags {

// Whether the command makes a program or a shared library, and reads nothing from standard input.
bool isLink(const LaunchedCommand& command);

// `process` is how to start `command`. Prints the linker's messages, and returns its exit code.
int runLink(const Command& process, const LaunchedCommand& command);

}  // namespace kflags
