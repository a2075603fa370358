// Shows the two layouts of a class beside each other.
#pragma once

#include "compare/build_sides.h"

namespace kflags {

// "12", or "12:3" for a bit-field that starts at the fourth bit of that byte.
std::string offsetText(const FlatField& field);

// The lines of a table that has the last few fields up to the step's own, and the sizes.
Strings sideBySide(SidePair sides, const TypeClash::Step& step);

}  // namespace kflags
