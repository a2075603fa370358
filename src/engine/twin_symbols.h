// Finds what a link gets twice, from one source that was compiled with two sets of values. A linker
// takes the first definition for every caller, and says nothing.
#pragma once

#include "kflags/project/plan.h"
#include "outputs.h"

namespace kflags {

// For a target that has been linked. It needs nm, and finds nothing without.
std::vector<Diagnostic> twinSymbolWarnings(const Plan& plan, const TargetPlan& target,
                                           Outputs& outputs);

}  // namespace kflags
