// Finds the lines of a unit that give a switch's macro another value than the manifest does.
#pragma once

#include "unit/unit_services.h"
#include "unit/unit_state.h"

namespace kflags {

// False if the scans or the walk show that there is no such line, or the compiler needs no check.
bool mayChangeSwitch(const CompileSetup& setup, const UnitState& unit, UnitServices& services);

// An error for each such line, from a run with the goal kListDirectives. Throws if the compiler has
// listed no directives.
std::vector<Diagnostic> switchChangesIn(const CompilerRun& listing);

}  // namespace kflags
