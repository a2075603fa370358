// What a compiler can make of the blanks and comments between two tokens of one line.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Whether nothing is left of it once continued lines are joined.
bool onlyContinuesLines(std::string_view gap);

// As `/*` within a comment does.
bool mayDrawWarning(std::string_view gap);

// GCC takes such a comment in place of [[fallthrough]].
bool marksFallthrough(std::string_view gap);

}  // namespace kflags
