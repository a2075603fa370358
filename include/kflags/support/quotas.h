// The share of the CPU and of the memory that a container gives this process.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// In cores, rounded up, from Linux's control groups; nothing if there is no quota. `root` is the
// folder that holds `proc` and `sys`.
std::optional<unsigned> cpuQuota(const std::string& root = "/");

// The bytes that are free, or only cache files: on the machine, and under the limit of each control
// group. Nothing if the system does not say.
std::optional<uint64_t> memoryLeft(const std::string& root = "/");

}  // namespace kflags
