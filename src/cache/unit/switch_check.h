// Finds the lines of a unit that give a switch's macro another value than the manifest does, or
// that freeze a run-time switch in a static variable.
#pragma once

#include "unit/unit_services.h"
#include "unit/unit_state.h"

namespace kflags {

// False if the scans or the walk show that there is no such line, or the compiler needs no check.
bool mayChangeSwitch(const CompileSetup& setup, const UnitState& unit, UnitServices& services);

// An error for each such line, from a run with the goal kListDirectives. Throws if the compiler has
// listed no directives.
std::vector<Diagnostic> switchChangesIn(const CompilerRun& listing);

// False if the unit can read no run-time switch, or the compiler needs no check.
bool mayFreezeSwitch(const CompileSetup& setup, const UnitState& unit);

// An error for each variable that would keep a starting value. Nothing if the run has left no
// preprocessed text.
std::optional<std::vector<Diagnostic>> frozenSwitchesIn(const CompilerRun& run);

}  // namespace kflags
