// Dependency files, in the syntax of Make.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The prerequisites in a compiler's or a linker's dependency file, once each.
Strings parseDepfile(std::string_view text);
Strings parseLinkerDepfile(std::string_view text);

}  // namespace kflags
