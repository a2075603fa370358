// Reproducible builds fix the macros that would give the time of the compile.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

// Those of __DATE__, __TIME__ and __TIMESTAMP__ whose value the command decides, by -D or through
// SOURCE_DATE_EPOCH.
Strings fixedClockMacros(const CompileCommand& command);

}  // namespace kflags
