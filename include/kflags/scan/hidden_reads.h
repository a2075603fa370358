// What may decide a unit's object or messages beyond the files that the compiler lists.
#pragma once

#include <array>

#include "kflags/scan/symbols.h"

namespace kflags {

inline constexpr std::array kClockMacros = {"__DATE__", "__TIME__", "__TIMESTAMP__"};

struct HiddenReads {
  // The scans are those of the unit's project files, its joined installed headers and its -D
  // options. The values of the symbols in `read` count too. The command has given each of
  // `fixedClockMacros` a value that does not depend on the time.
  HiddenReads(std::vector<const FileScan*> scans, const SymbolTable& table,
              const SymbolIndices& read, const Strings& fixedClockMacros = {});

  bool clock = false;         // By __DATE__, __TIME__ or __TIMESTAMP__.
  bool anyHeader = false;     // By a query such as __has_include, whose header is not known.
  bool unlistedFile = false;  // By `.incbin`, `.include` or `#pragma GCC dependency`.
  bool quotedFile = false;    // A message may quote the file that a #line names.
};

}  // namespace kflags
