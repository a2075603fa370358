// Puts a mismatch into words, with the two layouts side by side.
#pragma once

#include "compare/constants.h"
#include "report/difference.h"

namespace kflags {

// These have a cause and a help only if the types alone tell.
LayoutDifference describeMismatch(const CrossingMismatch& found);
LayoutDifference describeMismatch(const ConstantMismatch& found);

}  // namespace kflags
