// Arguments and output that two commands have in common.
#pragma once

#include "command.h"
#include "kflags/build/scope.h"

namespace kflags {

// For `flags` and `generate`.
void declareScope(Arguments& arguments, ScopeRequest& request);

// For `build` and `run`.
void declareBuild(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

}  // namespace kflags
