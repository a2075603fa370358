// What decides how long the answer of a compiler or a linker holds.
#pragma once

#include "kflags/toolchain/command_parser.h"

namespace kflags {

// The programs and their folders, as a compiler may come to read a new file beside a program.
Strings withFolders(const Strings& programs);

// Whether the option lets a driver's answer change although no program has.
bool steersDriver(const Argument& argument);

}  // namespace kflags
