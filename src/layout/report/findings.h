// Turns differences into findings at the sources' present lines.
#pragma once

#include "report/difference.h"

namespace kflags {

// Adds the findings and the notes, one for each origin, and counts those that a comment or the
// manifest of `project` silences. `project` may be null.
void addFindings(const std::vector<LayoutDifference>& differences, const Project* project,
                 LayoutReport& report);

}  // namespace kflags
