// Which of a unit's reads of a macro make a difference in that macro worth a finding.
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
