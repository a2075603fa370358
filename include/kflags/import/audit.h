// Compares the host units of a compile database with its CUDA units.
#pragma once

#include "kflags/lint/findings.h"

namespace kflags {

// For any project. The console gets warnings about what could not be read.
std::vector<Finding> auditDatabase(const std::string& path, Console& console);

}  // namespace kflags
