// Expands the macros in a directive, where every pass of every compiler is sure to agree.
#pragma once

#include "kflags/scan/condition.h"
#include "walk/macro_table.h"

namespace kflags {

// For an #if, an #elif or one of their kin.
Verdict judgeCondition(std::string_view directive, Tokens operands, const MacroTable& table);

// The name in an #include, with its delimiters. Empty if that is not sure.
std::string expandHeaderName(Tokens operands, const MacroTable& table);

// For an #include of one macro that undecided conditionals have defined: each name that it may
// have. Empty if those are not known.
Strings possibleHeaderNames(Tokens operands, const MacroTable& table);

}  // namespace kflags
