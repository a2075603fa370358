// Finds the devices that a sweep's report should name.
#pragma once

#include "kflags/project/plan.h"
#include "kflags/toolchain/machine.h"

namespace kflags {

// The devices of `machine` that can run the plan's device code. A plan with no such code, as where
// the command builds its own program or compiles kernels as it runs, may use any device.
Strings devicesFor(const Plan& plan, const DeviceNames& machine);

}  // namespace kflags
