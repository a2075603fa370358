// Runs a compile on another machine, behind a prefix such as srun.
//
// The prefix starts a copy of kflags, which first makes sure that the other machine is like this
// one. The two talk through files on the shared disk, so nothing that the prefix prints passes for
// the compiler's messages.
#pragma once

#include "kflags/cache/unit_cache.h"

namespace kflags {

// The compiler's result, with its output and its dependency file in the run's scratch folder.
// Nothing if it did not run, and then `run.launcherFault` says why.
std::optional<ProcessResult> runRemoteJob(const Command& compile, const std::string& output,
                                          CompilerRun& run);

}  // namespace kflags
