// Compares the layouts of a build's units, and says what differs and why.
#pragma once

#include "describe/described_build.h"
#include "report/difference.h"

namespace kflags {

// The build's layouts must be loaded. This may run compilers again, but only where something
// differs or may differ.
LayoutVerdict reachVerdict(DescribedBuild& build);

}  // namespace kflags
