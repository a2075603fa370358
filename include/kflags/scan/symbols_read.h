// Which symbols a unit may read, by the names in its files. It may name too many, but never too
// few.
#pragma once

#include "kflags/scan/symbols.h"

namespace kflags {

// `files` are the scans of the unit, all its headers, and its -D options. None may be in doubt.
SymbolIndices symbolsRead(const std::vector<const FileScan*>& files, const SymbolTable& table);

}  // namespace kflags
