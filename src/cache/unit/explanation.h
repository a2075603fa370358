// Puts into words why a unit has to be compiled.
#pragma once

#include "unit/index_search.h"
#include "unit/unit_snapshot.h"

namespace kflags {

// These two follow a search that has missed. Each is empty if it finds no difference.
std::string changesSince(const UnitSnapshot& before, IndexSearch& search);
std::string changesSince(const std::optional<CompileTrace>& last, IndexSearch& search);

// Likewise for an index from a server, of whose records this machine has no snapshot.
std::string differenceFromServer(IndexSearch& search);

}  // namespace kflags
