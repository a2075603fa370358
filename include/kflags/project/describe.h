// A target as JSON, for stamps and for diff.
#pragma once

#include "kflags/project/plan.h"

namespace kflags {

// As the writeTarget for a stamp, but with this detail in place of the manifest's.
void writeTarget(JsonWriter& json, const Project& project, const Plan& plan,
                 const TargetPlan& target, StampDetail detail);

}  // namespace kflags
