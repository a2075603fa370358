// Finds the symbols that a link gets twice, from one source that was compiled with two sets of
// values. A linker takes the first definition for every caller, and says nothing.
#pragma once

#include "kflags/project/plan.h"
#include "outputs.h"

namespace kflags {

// For a target that has been linked. Finds nothing if nm is not installed.
std::vector<Diagnostic> twinSymbolWarnings(const Plan& plan, const TargetPlan& target,
                                           Outputs& outputs);

}  // namespace kflags
