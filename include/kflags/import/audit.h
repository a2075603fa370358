// Compares the host units of a compile database with its CUDA units.
#pragma once

#include "kflags/lint/findings.h"

namespace kflags {

struct AuditResult {
  std::vector<Finding> findings;
  std::vector<Finding> notes;  // Differences that most likely do no harm.
  size_t hostUnits = 0;
  size_t cudaUnits = 0;
};

// For any project. The console gets warnings about what could not be read or compared.
AuditResult auditDatabase(const std::string& path, Console& console);

}  // namespace kflags
