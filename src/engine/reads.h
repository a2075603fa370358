// The first tier: which symbols a unit may read. It may name too many, but never too few.
#pragma once

#include "scan.h"

namespace kflags {

// `files` are the scans of the unit, all its headers, and its -D options. The result is sorted.
std::vector<uint32_t> symbolsRead(const std::vector<const FileScan*>& files,
                                  const SymbolTable& table, const Scanner& scanner);

}  // namespace kflags
