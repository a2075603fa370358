// Tells the scanner how code reads a variant's run-time switches.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/scan/run_time_switches.h"

namespace kflags {

// For code that is compiled ahead of time. Empty if no switch is in memory.
RunTimeSwitches runTimeSwitchesOf(const Definitions& definitions);

}  // namespace kflags
