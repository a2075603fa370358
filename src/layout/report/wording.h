// Puts a mismatch into words, with the two layouts side by side.
#pragma once

#include "compare/constants.h"
#include "report/difference.h"

namespace kflags {

// A line that may hold the cause of a difference.
struct Suspect {
  AnnotatedLine where;
  bool isOnBothSides;  // So no condition around it is the cause.
};

// Equal for mismatches that come from one definition.
std::string originOf(const CrossingMismatch& found);

// These have a cause and a help only if the types alone tell.
LayoutDifference describeMismatch(const CrossingMismatch& found);
LayoutDifference describeMismatch(const ConstantMismatch& found);

// The likeliest come first.
std::vector<Suspect> suspectsOf(const CrossingMismatch& found);
std::vector<Suspect> suspectsOf(const ConstantMismatch& found);

}  // namespace kflags
