// The macros of the config header, for all values of the switches at once.
#pragma once

#include "kflags/portable/spelt_switches.h"
#include "walk/branch_walk.h"

namespace kflags {

// With no reader, a macro that only some compilers get is left untouched.
MacroEntries switchMacros(const SwitchSlots& slots, size_t valueSet,
                          std::optional<SpeltSwitches::Reader> reader, Terms& terms,
                          BranchWalk& walk);

}  // namespace kflags
