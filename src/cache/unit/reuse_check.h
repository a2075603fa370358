// For KFLAGS_VERIFY_REUSE: compiles a unit whose output was reused, and compares the two.
#pragma once

#include "kflags/cache/unit_cache.h"

namespace kflags {

// An error if the two objects differ, or a warning if they cannot be compared.
std::optional<Diagnostic> checkReuse(const CompileRequest& request,
                                     const Compiler::Sources& sources, const Runner& runner);

}  // namespace kflags
