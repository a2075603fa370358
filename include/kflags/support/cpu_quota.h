// The share of the CPU that a container gives this process.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// In cores, rounded up, from Linux's control groups; nothing if there is no quota. `root` is the
// folder that holds `proc` and `sys`.
std::optional<unsigned> cpuQuota(const std::string& root = "/");

}  // namespace kflags
