// The lists of files that compilers and linkers say that they read.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The prerequisites in a compiler's or a linker's dependency file, once each.
Strings parseDepfile(std::string_view text);
Strings parseLinkerDepfile(std::string_view text);

// Removes the lines that start with `note` from the output of `cl /showIncludes`, and returns their
// paths, once each.
Strings takeShownIncludes(std::string& output, std::string_view note);

}  // namespace kflags
