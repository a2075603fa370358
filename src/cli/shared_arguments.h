// Arguments and output that two commands have in common.
#pragma once

#include "command.h"
#include "kflags/build/scope.h"
#include "kflags/inspect/findings.h"

namespace kflags {

// For `flags` and `generate`.
void declareScope(Arguments& arguments, ScopeRequest& request);

// For `build` and `run`.
void declareBuild(Arguments& arguments, BuildRequest& request, std::string& outputRoot);

// For `check` and `audit`. Returns the exit code.
int reportFindings(const Context& context, const std::vector<Finding>& findings,
                   std::string_view subjectKey);

}  // namespace kflags
