// Pairs the project's own classes between sides by their names, whether they cross or not.
#pragma once

#include "compare/build_sides.h"

namespace kflags {

// Each class of a device pass with that of its host pass, and one pair of host sides for each two
// layouts that a class has among them.
std::vector<std::pair<SidePair, BothSides<TypeId>>> pairOwnClasses(std::deque<LayoutSide>& sides);

}  // namespace kflags
