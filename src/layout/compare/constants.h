// Compares the constants at namespace scope. A compiler is asked only for those that may differ.
#pragma once

#include "compare/crossings.h"

namespace kflags {

struct ConstantMismatch {
  SidePair sides;
  BothSides<const UsedConstant*> constants;
  BothSides<std::string> values;
};

// Adds a gap for a value that cannot be read.
std::vector<ConstantMismatch> compareConstants(std::deque<LayoutSide>& sides, DescribedBuild& build,
                                               BuildComparison& comparison);

}  // namespace kflags
