// Puts into words how the symbols of a unit differ from those of an earlier compile.
#pragma once

#include "kflags/scan/symbols.h"

namespace kflags {

// "SOLVER HLLC -> ROE", for each switch with a symbol in `now` that meant something else before.
Strings changedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& now);

// For each switch with a symbol in `before` that is not among `all`.
Strings removedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& all);

}  // namespace kflags
