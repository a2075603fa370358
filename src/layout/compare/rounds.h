// Compares a build's types, and compares them again after asking the compilers for what their debug
// information has left open.
#pragma once

#include "compare/crossings.h"

namespace kflags {

// Fills in `sides`, which the result points into. What stays open is among its gaps.
BuildComparison compareBuild(DescribedBuild& build, std::deque<LayoutSide>& sides);

}  // namespace kflags
