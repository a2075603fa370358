// The share of the CPU and of the memory that a container gives this process.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// In cores, rounded up, from Linux's control groups; nothing if there is no quota. `root` is the
// folder that holds `proc` and `sys`.
std::optional<unsigned> cpuQuota(const std::string& root = "/");

// The bytes of memory that are free or hold only the file cache: the least of the machine's and of
// each control group's. Nothing if the system does not say.
std::optional<uint64_t> memoryLeft(const std::string& root = "/");

}  // namespace kflags
