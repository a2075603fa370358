// Which of a unit's reads of a macro make a difference in that macro worth a finding.
// On Windows, a macro of Visual Studio's templates is a finding only if it decides a type, or code
// or an #include in the source itself. NDEBUG and _DEBUG count in headers too, but for a PTX unit
// only in a header that may reach device code. Any other such read gives a note.
#pragma once

#include "macro_reads.h"

namespace kflags {

struct ReadVerdict {
  MacroRead read;
  std::string excuse;  // Why the read is not enough for a finding; empty if it is.
};

// On the weightiest of these reads that has no excuse, if there is one. There must be a read.
// `wanted` is the value that the unit lacks.
ReadVerdict judgeReads(MacroReads& sources, const DatabaseUnit& unit, const std::string& name,
                       const std::string& wanted, const std::vector<MacroRead>& reads);

// Adds a note that shows the read.
void showRead(Diagnostic& diagnostic, const DatabaseUnit& unit, const MacroRead& read);

}  // namespace kflags
