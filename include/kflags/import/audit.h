// Compares the host units of a build with its CUDA units.
#pragma once

#include "kflags/lint/findings.h"

namespace kflags {

struct AuditResult {
  std::vector<Finding> findings;
  std::vector<Finding> notes;  // Differences that were not shown to matter, nor shown not to.
  size_t hostUnits = 0;
  size_t cudaUnits = 0;
  Strings configurations;  // Of a Visual Studio project or solution.
  std::string help;        // What an audit leaves unchecked, and the command that checks it.
};

// `path` is a compile database, a launcher's log, or a Visual Studio project or solution. The
// console gets warnings about what could not be read or compared.
AuditResult auditBuilds(const std::string& path, Console& console);

}  // namespace kflags
