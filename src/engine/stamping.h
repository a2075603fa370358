// Makes the stamp of a target, and puts it in an object or on the target's images.
#pragma once

#include "context.h"

namespace kflags {

std::string stampOf(const Project& project, const Definitions& definitions, const Plan& plan,
                    const TargetPlan& target);

// The object's name in the variant's folder, and how it was made.
std::pair<std::string, StepResult> makeStampObject(Workspace& workspace, const TargetPlan& target);

// For a target of device code, whose units are made.
void stampImages(Workspace& workspace, const TargetPlan& target);

}  // namespace kflags
