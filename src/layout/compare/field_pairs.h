// Tells which field of a class on one side is which on the other.
#pragma once

#include "compare/type_comparison.h"

namespace kflags {

// In the order of their offsets. Fields are paired by name. Those that are left are paired by
// place, as nvcc's host pass renames a lambda's captures. A field that stays alone is listed unless
// the other side has like bytes for it, or it is padding, or one more view of a union.
std::vector<TypeClash::Step> pairFields(TypeIn first, TypeIn second);

}  // namespace kflags
