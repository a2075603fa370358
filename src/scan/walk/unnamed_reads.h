// Pasted names and installed headers read macros that no line of the project names. Which macros
// those may be is worked out once, at the end of a unit, from the log of its changes.
#pragma once

#include "walk/trace.h"

namespace kflags {

// Adds each such macro to the trace, as it was at each line that may have read it.
void addUnnamedReads(Trace& trace, const MacroTable& table);

}  // namespace kflags
