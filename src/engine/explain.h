// Puts into words how a unit differs from its last build. Compares the values that its keys hash.
#pragma once

#include "outputs.h"
#include "recipe.h"

namespace kflags {

std::optional<std::string> changedRecipe(const UnitHistory& before, const Recipe& now);

// "SOLVER HLLC -> ROE", for each switch with a symbol in `now` that meant something else before.
Strings changedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& now);

// For each switch with a symbol in `before` that is not among `all`.
Strings removedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& all);

}  // namespace kflags
