// What a pragma may do to macros. A pragma that macros put together is known only by the set of
// words that it may have.
#pragma once

#include "walk/macro_table.h"

namespace kflags {

// Unsettles each macro that the pragma may change. Throws an Obstacle if that is not enough.
void applyPragma(const WordSet& words, MacroTable& table);

// For a pragma whose place is not known. Throws an Obstacle if it may change macros, or warnings
// about them.
void refuseOddPragma(const WordSet& words, const MacroTable& table);

}  // namespace kflags
