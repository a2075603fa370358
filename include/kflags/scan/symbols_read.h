// Which symbols a unit may read, by the names in its files. The answer may have too many, but
// never too few.
#pragma once

#include <functional>

#include "kflags/scan/symbols.h"

namespace kflags {

// `files` are the scans of the unit, all its headers, and its -D options. None may be in doubt.
SymbolIndices symbolsRead(const std::vector<const FileScan*>& files, const SymbolTable& table);

// Returns a test of whether a run of word characters may be part of the name in a computed #include
// of the unit. The test does not refer to the arguments.
std::function<bool(std::string_view word)> computedIncludeWords(
    const std::vector<const FileScan*>& scans, const SymbolTable& table);

}  // namespace kflags
