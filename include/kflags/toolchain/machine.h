// What a report says of the machine that it was made on.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Those of CUDA, then those of OpenCL, each name once. This creates no context.
Strings deviceNames();

// What a compiler says of itself, on one line.
std::string compilerVersion(const std::string& program);

// Text that changes if -march=native may come to mean something else. Empty if there is none.
std::string processorIdentity();

}  // namespace kflags
