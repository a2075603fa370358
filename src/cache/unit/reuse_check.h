// For KFLAGS_VERIFY_REUSE: compiles a unit whose output was reused, and compares the two.
#pragma once

#include "kflags/cache/unit_cache.h"

namespace kflags {

// An error if the two objects differ, or a warning if they cannot be compared.
std::optional<Diagnostic> checkReuse(const CompileRequest& request,
                                     const Compiler::Sources& sources, const Runner& runner);

// Compiles plainly what `run` has compiled with a precompiled header. Returns an error if the
// object, the messages or the listed files differ.
std::optional<Diagnostic> checkPrecompiled(const CompilerRun& run,
                                           const Compiler::Sources& sources);

}  // namespace kflags
