// The files that -MMD would list. The cache needs all that -MD lists, and a compiler writes only
// one of the two lists.
#pragma once

#include "kflags/cache/compiler.h"

namespace kflags {

// The dependency file `listing` of -MD without its system headers. Empty if the includes leave it
// open whether some header is one.
std::string withoutSystemHeaders(const std::string& listing, const IncludeGraph& includes);

}  // namespace kflags
