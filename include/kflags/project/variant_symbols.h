// A variant's switches as the scan and the cache know them.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/scan/symbols.h"

namespace kflags {

// Made of the config header's own lines, as this back end sees them. The names and their order
// depend on the manifest alone.
SymbolTable symbolsOf(const Definitions& definitions, Backend backend);

}  // namespace kflags
