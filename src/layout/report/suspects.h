// The lines at which to look for the cause of a mismatch.
#pragma once

#include "compare/constants.h"
#include "report/difference.h"

namespace kflags {

// `name` is underlined.
AnnotatedLine lineAt(const LayoutSide& side, CodePlace place, std::string_view name = {},
                     std::string text = {});

// A line that may hold the cause of a difference.
struct Suspect {
  AnnotatedLine where;
  bool isOnBothSides;  // So no condition around it is the cause.
};

// The likeliest come first.
std::vector<Suspect> suspectsOf(const CrossingMismatch& found);
std::vector<Suspect> suspectsOf(const ConstantMismatch& found);

}  // namespace kflags
