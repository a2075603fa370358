// Compares the numbers that debug information does not have: the constants at namespace scope, and
// the alignment of a class in a cubin. A compiler is asked only for those that may differ.
#pragma once

#include "compare/crossings.h"

namespace kflags {

struct ConstantMismatch {
  SidePair sides;
  BothSides<const NamedNumber*> constants;
  BothSides<std::string> values;
};

// Teaches the sides the alignment of each class that asks for one, and that a unit's host pass and
// a cubin define differently.
void learnAlignments(std::deque<LayoutSide>& sides, DescribedBuild& build);

// Adds a gap for a value that cannot be read.
std::vector<ConstantMismatch> compareConstants(std::deque<LayoutSide>& sides, DescribedBuild& build,
                                               BuildComparison& comparison);

}  // namespace kflags
