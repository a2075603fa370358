// Writes and prints what the compiler would have, from a compile in a scratch folder or the cache.
#pragma once

#include "invocation.h"
#include "kflags/cache/unit_cache.h"
#include "kflags/toolchain/dependency_request.h"
#include "side_files.h"

namespace kflags {

// For -MMD, the result must have its list. After an Error, nothing has been printed.
void deliver(CompileResult result, const Invocation& invocation, const SideFiles& sideFiles,
             const DependencyRequest& dependencies, const CompileSetup& setup);

}  // namespace kflags
