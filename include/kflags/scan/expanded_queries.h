// Finds the headers that a query such as __has_include may ask for once macros have been replaced
// in its operand. Every definition of a macro counts, whatever conditional it is in.
#pragma once

#include "kflags/scan/symbols.h"

namespace kflags {

// The names that macros can make of the scans' `expandedQueries`. Nothing if they are not known.
std::optional<std::vector<Include>> expandQueries(const std::vector<const FileScan*>& scans,
                                                  const SymbolTable& table);

// Whether a compiler that joins this name from tokens may change it by more than the files' macros.
bool mayBeRespelled(std::string_view name);

}  // namespace kflags
