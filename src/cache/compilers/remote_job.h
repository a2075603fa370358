// Runs a compile on another machine, behind a prefix such as srun.
//
// The object is cached as if this machine had made it, so the prefix starts a copy of kflags, which
// first compares that machine's compiler and files with those here. The two talk through files on
// the shared disk, so nothing that the prefix prints passes for the compiler's messages.
#pragma once

#include "kflags/cache/unit_cache.h"

namespace kflags {

// The compiler's result. Nothing if it did not run, and then `run.launcherFault` says why.
std::optional<ProcessResult> runRemoteJob(const Command& compile, CompilerRun& run);

}  // namespace kflags
