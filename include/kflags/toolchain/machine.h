// What a report says of the machine that it was made on.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

struct DeviceNames {
  Strings cuda;
  Strings opencl;
};

// The machine's devices, each name once in a list. This creates no context.
DeviceNames deviceNames();

// The compiler's name and version, on one line, from `--version`.
std::string compilerVersion(const std::string& program);

// Text that changes whenever -march=native may have a new meaning. Empty if the system does not
// describe its processor.
std::string processorIdentity();

}  // namespace kflags
