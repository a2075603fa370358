// What each target of a plan links, in which order, and with what its libraries pass on.
#pragma once

#include "kflags/project/plan.h"

namespace kflags {

// For targets that have their units, options and deps.
void planLinks(Plan& plan, const Site& site, Problems& problems);

}  // namespace kflags
