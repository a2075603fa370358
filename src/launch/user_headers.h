// The files that -MMD would list. The cache needs all that -MD lists, and a compiler gives only one
// of the two.
#pragma once

#include <unordered_set>

#include "kflags/cache/compile_setup.h"

namespace kflags {

// Of `files`, which start with the source. A header that only system headers include is among them
// if it lies in no system folder.
std::unordered_set<std::string> userHeaders(const Strings& files, const CompileSetup& setup);

}  // namespace kflags
