// Makes a target's artifacts of its objects. Links are cached too.
#pragma once

#include "context.h"

namespace kflags {

// What planning knows of the target's link without asking a compiler, for the build's signature.
Strings linkSummary(const Project& project, const TargetPlan& target);

// `units` and `targets` hold the results so far, by their indices in the plan.
StepResult linkTarget(Workspace& workspace, const TargetPlan& target,
                      const std::vector<StepResult>& units, const std::vector<StepResult>& targets);

}  // namespace kflags
