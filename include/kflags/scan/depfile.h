// The lists of files that compilers and linkers say that they read.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The prerequisites in a compiler's or a linker's dependency file, once each.
Strings parseDepfile(std::string_view text);
Strings parseLinkerDepfile(std::string_view text);

// The files that a thin archive stands for, by their paths from its folder. A linker lists only the
// archive. Empty for any other file.
inline constexpr std::string_view kThinArchiveStart = "!<thin>\n";
Strings thinArchiveMembers(std::string_view archive);

// Removes the lines that start with `note` from the output of `cl /showIncludes`, and returns their
// paths, once each.
Strings takeShownIncludes(std::string& output, std::string_view note);

}  // namespace kflags
