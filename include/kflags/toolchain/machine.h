// What a report says of the machine that it was made on.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The names of the CUDA devices and then of the OpenCL devices, each once. Creates no context.
Strings deviceNames();

// The compiler's name and version, on one line, from `--version`.
std::string compilerVersion(const std::string& program);

// Text that changes whenever -march=native may have a new meaning. Empty if the system does not
// describe its processor.
std::string processorIdentity();

}  // namespace kflags
