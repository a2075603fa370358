// Finds the lines that test a switch, for `kflags show SWITCH`.
#pragma once

#include "kflags/scan/source_index.h"

namespace kflags {

// Each line with an #if, #elif, `if` or `switch` whose condition names one of `words`.
std::vector<Location> linesThatTest(const std::vector<const SourceFile*>& files,
                                    const Strings& words);

}  // namespace kflags
